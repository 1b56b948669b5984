#!/bin/bash
# Shows the audience's page on the Pi's own HDMI. snap-referee-screen.service runs it, and runs it
# again whenever it ends.
set -euo pipefail
readonly PORT_FILE=${1:-/run/snap-referee/port}

port_now() { cat "$PORT_FILE" 2>/dev/null || true; }
answers() { [[ $1 =~ ^[0-9]+$ ]] && (: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

# A browser that starts first shows an error page, and nobody is there to reload it.
until port=$(port_now) && answers "$port"; do sleep 1; done

# The profile is in memory and is new each time, so a pulled plug leaves no offer to restore pages.
cage -s -- chromium --kiosk --ozone-platform=wayland --user-data-dir="$XDG_RUNTIME_DIR/profile" \
    --no-first-run --noerrdialogs --mute-audio --password-store=basic --disk-cache-size=1 \
    --disable-background-networking --disable-component-update --disable-sync \
    --disable-features=Translate "http://127.0.0.1:$port/screen.html" &
browser=$!
trap 'kill "$browser" 2>/dev/null || true' EXIT

# The page reconnects by itself to a referee that restarts, unless that has moved to another port.
while kill -0 "$browser" 2>/dev/null; do
    now=$(port_now)
    [[ -z $now || $now == "$port" ]] || break
    sleep 1
done
