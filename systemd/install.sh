#!/bin/bash
# Installs, upgrades or removes the Snap referee on 64-bit Raspberry Pi OS.
set -euo pipefail

readonly USAGE="Usage: sudo systemd/install.sh [--dry-run] [--phones] [--hotspot] [--country CODE] [--screen] [--speech-model FOLDER] [--uninstall]"
readonly PROGRAM=/opt/snap-referee
readonly DATA=/var/lib/snap-referee
readonly ACCOUNT=snap-referee
readonly UNITS=(snap-referee.service snap-referee-shutdown.path snap-referee-shutdown.service)
readonly SCREEN_ACCOUNT=snap-screen SCREEN_UNIT=snap-referee-screen.service
readonly HOTSPOT=snap-referee-hotspot HOTSPOT_ADDRESS=10.42.0.1
SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
dry_run=false phones=false hotspot=false screen=false uninstall=false speech_model="" country=""

fail() { echo "$1" >&2; exit 2; }
run() { echo "+ $*"; $dry_run || "$@"; }
write() { echo "+ write $1"; if $dry_run; then cat >/dev/null; else cat >"$1"; fi; }
has_systemd() { $dry_run || [[ -d /run/systemd/system ]]; }
as_referee() { run runuser -u "$ACCOUNT" -- env REFEREE_HOME="$DATA" "$PROGRAM/venv/bin/$1" "${@:2}"; }
page_port() { sed -nE 's/^\s*port\s*=\s*([0-9]+).*/\1/p' "$DATA/settings.toml" 2>/dev/null | grep . || echo 8052; }

install_packages() {
    local packages=(python3-venv python3-numpy libportaudio2 libatomic1 avahi-daemon) package
    # apt refuses to start if the plug was pulled during an earlier try.
    run dpkg --configure --pending
    run apt-get update
    for package in python3-picamera2 python3-lgpio; do
        if $dry_run || apt-cache show "$package" >/dev/null 2>&1; then
            packages+=("$package")
        else
            echo "There is no $package here, so this is not Raspberry Pi OS. Going on without it." >&2
        fi
    done
    if $hotspot; then packages+=(network-manager dnsmasq-base qrencode iw); fi
    # Cage will not start without Xwayland, though it only recommends it.
    if $screen; then packages+=(cage seatd chromium xwayland libgl1-mesa-dri fonts-dejavu-core fonts-noto-color-emoji); fi
    run apt-get install -y --no-install-recommends "${packages[@]}"
}

add_account() {
    local group
    id "$ACCOUNT" >/dev/null 2>&1 || run useradd --system --home-dir "$DATA" --shell /usr/sbin/nologin "$ACCOUNT"
    for group in gpio video audio; do run groupadd --force --system "$group"; done
    run usermod --append --groups gpio,video,audio "$ACCOUNT"
    run install -d -o "$ACCOUNT" -g "$ACCOUNT" -m 2770 "$DATA"
}

install_program() {
    # picamera2's compiled parts break under any NumPy but the one that apt built them for.
    local numpy="the system's"
    $dry_run || numpy=$(/usr/bin/python3 -c 'import numpy; print(numpy.__version__)')
    run /usr/bin/python3 -m venv --system-site-packages "$PROGRAM/venv"
    {
        echo "numpy==$numpy"
        grep -viE '^(numpy|opencv-python-headless|pillow|scipy)==' "$SOURCE/constraints.txt"
    } | write "$PROGRAM/constraints.txt"
    run "$PROGRAM/venv/bin/pip" install --constraint "$PROGRAM/constraints.txt" "$SOURCE"
    run install -m 0755 "$SOURCE/systemd/referee.sh" /usr/local/bin/referee
    run install -m 0755 "$SOURCE/systemd/screen.sh" "$PROGRAM/screen.sh"
    [[ -e $DATA/settings.toml ]] || run install -o "$ACCOUNT" -m 0644 "$SOURCE/systemd/settings.toml" "$DATA"
}

install_speech_model() {
    if [[ -n $speech_model && ! -e $DATA/speech-model ]]; then
        run cp -r "$speech_model" "$DATA/speech-model"
        run chown -R "$ACCOUNT:" "$DATA/speech-model"
    fi
    as_referee referee model || echo "The box will play without voice until you run 'referee model'." >&2
}

# Pi OS keeps the radio off until it knows which country's rules to follow.
check_the_wifi_country() {
    if [[ -n $country ]]; then
        run raspi-config nonint do_wifi_country "$country" ||
            fail "'$country' could not be set as the Wi-Fi country. Use its two letters, such as GB or US."
    elif command -v iw >/dev/null && ! iw reg get | grep -E '^country [A-Z]{2}:' >/dev/null; then
        fail "The Pi does not know its country, so its Wi-Fi is off. Add --country and its two letters, such as --country GB."
    fi
}

add_hotspot() {
    local name password=""
    name="Snap-$(hostname)"
    $dry_run || password=$(nmcli --show-secrets --get-values wifi-sec.psk connection show "$HOTSPOT" 2>/dev/null || true)
    if [[ -z $password ]]; then
        password=$(/usr/bin/python3 -c 'import secrets; print(*(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(14)), sep="")')
        # Its low priority lets the Pi join a network that it knows, and start this only elsewhere.
        run nmcli connection add type wifi ifname wlan0 con-name "$HOTSPOT" ssid "$name" \
            802-11-wireless.mode ap 802-11-wireless.band bg ipv4.method shared \
            wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.psk "$password" \
            connection.autoconnect yes connection.autoconnect-priority -100
    fi
    # A Pi 4 offers protected management frames and cannot do them, so phones would fail to join.
    run nmcli connection modify "$HOTSPOT" wifi-sec.pmf disable ipv4.addresses "$HOTSPOT_ADDRESS/24"
    run nmcli radio wifi on
    if [[ -e $DATA/devices.json ]]; then run sed -i 's/"phones": false/"phones": null/' "$DATA/devices.json"; fi
    run sed -i 's/^listen = "loopback"/listen = "lan"/' "$DATA/settings.toml"
    run qrencode -o "$DATA/join-hotspot.png" -s 12 "WIFI:T:WPA;S:$name;P:$password;;"
    run qrencode -t ANSIUTF8 "WIFI:T:WPA;S:$name;P:$password;;"
    echo "Join $name with the password $password, then open http://$HOTSPOT_ADDRESS:$(page_port)/"
    echo "That Wi-Fi has no internet. If the phone asks, stay connected. If the page will not open, switch mobile data off."
}

let_phones_in() {
    as_referee python -c 'from referee.home.chosen_devices import let_phones_in; let_phones_in()'
    echo "On a phone on the same Wi-Fi, open http://$(hostname).local:$(page_port)/"
    local address
    for address in $(hostname -I); do
        [[ $address == *:* ]] || echo "If the phone cannot find that, try http://$address:$(page_port)/"
    done
}

add_screen() {
    id "$SCREEN_ACCOUNT" >/dev/null 2>&1 || run useradd --system --home-dir /nonexistent --shell /usr/sbin/nologin "$SCREEN_ACCOUNT"
    run groupadd --force --system render
    run install -D -m 0644 "$SOURCE/systemd/$SCREEN_UNIT" "/etc/systemd/system/$SCREEN_UNIT"
    run systemctl enable "$SCREEN_UNIT"
    if has_systemd; then
        run systemctl daemon-reload
        run systemctl restart "$SCREEN_UNIT"
    fi
}

# The service and the `referee` command are different users, who share the folder through its group.
share_the_data() {
    run chown -R "$ACCOUNT:" "$DATA"
    run chmod -R g+rwX "$DATA"
    run find "$DATA" -type d -exec chmod g+s {} +
}

start_units() {
    local unit
    for unit in "${UNITS[@]}"; do run install -D -m 0644 "$SOURCE/systemd/$unit" "/etc/systemd/system/$unit"; done
    run systemctl enable "${UNITS[@]:0:2}"
    if has_systemd; then
        run systemctl daemon-reload
        run systemctl restart "${UNITS[@]:0:2}"
    fi
}

remove() {
    if has_systemd; then run systemctl stop "${UNITS[@]:0:2}" || true; fi
    run systemctl disable "${UNITS[@]:0:2}" || true
    if [[ -e /etc/systemd/system/$SCREEN_UNIT ]]; then
        if has_systemd; then run systemctl stop "$SCREEN_UNIT" || true; fi
        run systemctl disable "$SCREEN_UNIT" || true
    fi
    run rm -rf "${UNITS[@]/#//etc/systemd/system/}" "/etc/systemd/system/$SCREEN_UNIT" /usr/local/bin/referee "$PROGRAM"
    if has_systemd; then run systemctl daemon-reload; fi
    if nmcli connection show "$HOTSPOT" >/dev/null 2>&1; then run nmcli connection delete "$HOTSPOT"; fi
    echo "The referee is removed. Your saved games and settings are still in $DATA."
}

while (($#)); do
    case $1 in
        --dry-run) dry_run=true ;;
        --hotspot) hotspot=true ;;
        --phones) phones=true ;;
        --screen) screen=true ;;
        --country)
            [[ ${2:-} =~ ^[A-Za-z]{2}$ ]] || fail "--country needs the country's two letters, such as GB or US."
            country=${2^^}
            country=${country/UK/GB}
            shift
            ;;
        --uninstall) uninstall=true ;;
        --speech-model)
            [[ -f ${2:-}/graph/HCLr.fst ]] || fail "--speech-model needs the folder of a small Vosk model. Unzip one, and name it."
            speech_model=$(realpath "$2")
            shift
            ;;
        --help) echo "$USAGE"; exit ;;
        *) fail "'$1' is not an option. $USAGE" ;;
    esac
    shift
done
$dry_run || ((EUID == 0)) || fail "This changes the system. Run it with sudo, or with --dry-run to see what it would do."
[[ $(getconf LONG_BIT) == 64 ]] || fail "This is a 32-bit system. Write 64-bit Raspberry Pi OS to the card."
cd /

if $uninstall; then
    remove
    exit
fi
[[ -e $SOURCE/constraints.txt ]] || fail "This is only part of the project. Run the installer from a whole copy of it."
install_packages
if $hotspot || [[ -n $country ]]; then check_the_wifi_country; fi
add_account
install_program
install_speech_model
if $hotspot; then add_hotspot; fi
if $phones; then let_phones_in; fi
share_the_data
start_units
if $screen; then add_screen; fi
if $dry_run; then echo "That was a dry run, so nothing has changed."; else echo "The referee is installed, and starts whenever the Pi does."; fi
