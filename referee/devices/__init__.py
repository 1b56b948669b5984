"""The only modules that import gpiozero, picamera2 and sounddevice, and each only when it is used."""
