#!/bin/bash
# Installs whichever of the named Debian packages are missing, after saying so.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so these are not installed for you, and what needs them is skipped: $*"
    exit
fi
missing=()
for package in "$@"; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Installing these Debian packages: ${missing[*]}"
as_root=()
((EUID == 0)) || as_root=(sudo)
# One source that cannot be reached need not stop packages from the others.
"${as_root[@]}" apt-get update -qq || true
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    echo "They could not be installed, so what needs them is skipped."
