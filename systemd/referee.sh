#!/bin/bash
# The `referee` command on a box. It uses the box's own settings, saved games and devices.
#
# The service's user cannot enter anyone's home folder, so the command stays the user who typed it,
# and borrows that user's groups. Paths then mean what they seem to, and new files are the typist's.
set -euo pipefail
readonly PROGRAM=/opt/snap-referee DATA=/var/lib/snap-referee ACCOUNT=snap-referee

groups="$(id -G) $(id -G "$ACCOUNT")"
# sudo tightens the umask, and the service must be able to write whatever this leaves in its folder.
# shellcheck disable=SC2016 # The inner shell expands it.
exec sudo setpriv --reuid "$(id -u)" --regid "$(id -g)" --groups "${groups// /,}" \
    env HOME="$HOME" REFEREE_HOME="$DATA" sh -c 'umask 002 && exec "$@"' sh "$PROGRAM/venv/bin/referee" "$@"
