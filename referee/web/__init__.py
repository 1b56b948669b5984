"""The table display. It only shows what the box decided, and passes on what the table asks for."""
