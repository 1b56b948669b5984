#!/bin/bash
# shellcheck disable=SC2016 # apt and the inner shells expand these themselves
# Installs twice, plays and uninstalls in an emulated arm64 Trixie root. Needs Linux 6.7 or later.
# ARCH=amd64 does the same with no emulator, in a fraction of the time.
set -euo pipefail
arch=${ARCH:-arm64}
root=$PWD/.cache/drivers/$arch

if [[ ${1:-} != inside ]]; then
    # A user namespace has a table of emulators of its own, so the host's is left alone.
    mkdir -p "$root"
    ready=$(mktemp -u)
    mkfifo "$ready"
    unshare --user --mount bash -c "read -r <'$ready'; exec '$0' inside" &
    until [[ $(readlink /proc/$!/ns/user) != "$(readlink /proc/$$/ns/user)" ]]; do sleep 0.1; done
    for map in uid_map gid_map; do echo '0 0 65536' >/proc/$!/$map; done
    echo >"$ready"
    rm "$ready"
    wait $!
    exit
fi

if [[ $arch == arm64 ]]; then
    mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
    sed 's/:OPF$/:F/' /usr/lib/binfmt.d/qemu-aarch64.conf | sed 's|:/usr/libexec/[^:]*:|:/usr/bin/qemu-aarch64-static:|' >/proc/sys/fs/binfmt_misc/register
fi
mirror=$(apt-get indextargets --format '$(REPO_URI)' | grep -m 1 '/debian/$')
if [[ ! -e $root/etc/debian_version ]]; then
    mmdebstrap --quiet --mode=root --skip=check/qemu,chroot/mount,setup/mknod --arch="$arch" --variant=apt \
        --include=systemctl,passwd,hostname,sudo trixie "$root" "$mirror"
fi
mount --rbind /dev "$root/dev"
mount --rbind /proc "$root/proc"
if [[ $arch == arm64 ]]; then
    # ONNX Runtime reads this as it loads, and crashes on the host's. These are a Pi 4's cores.
    for ((core = 0; core < $(nproc --all); core++)); do
        printf '%s\t: %s\n' processor $core Features 'fp asimd evtstrm crc32 cpuid' 'CPU implementer' 0x41 \
            'CPU architecture' 8 'CPU variant' 0x0 'CPU part' 0xd08 'CPU revision' 3
        echo
    done >"$root/opt/cpuinfo"
    mount --bind "$root/opt/cpuinfo" "$root/proc/cpuinfo"
fi
printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
chmod +x "$root/usr/sbin/policy-rc.d"
cp /etc/ssl/certs/ca-certificates.crt "$root/opt/host.crt"
cp /etc/hosts /etc/resolv.conf "$root/etc"
rm -rf "$root/opt/source"
mkdir "$root/opt/source"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$root/opt/source"
cp -r .cache/speech-model "$root/opt/source/.speech-model"

# The emulator has only a Pi 4's instructions, since some Arm wheels are built for later ones.
inside() { chroot "$root" env -i PATH=/usr/sbin:/usr/bin PIP_CERT=/opt/host.crt PIP_NO_COMPILE=1 QEMU_CPU=cortex-a72 DEBIAN_FRONTEND=noninteractive "$@"; }
referee=(runuser -u snap-referee -- env REFEREE_HOME=/var/lib/snap-referee /opt/snap-referee/venv/bin/referee)
inside /opt/source/systemd/install.sh --phones --speech-model /opt/source/.speech-model
inside "${referee[@]}" demo --headless --races 1 --json | tee /dev/stderr | grep '"wrong": 0' >/dev/null

# The command as a parent types it, from a home folder that only they can enter. The emulator cannot
# run a set-user-id sudo, so it is root's, told to answer as the parent.
inside sh -c 'id parent || useradd --create-home parent; chmod 0700 /home/parent'
inside sh -c 'mkdir -p /opt/as-parent && printf "#!/bin/sh\nexec /usr/bin/id \$1 \${2:-parent}\n" >/opt/as-parent/id && chmod +x /opt/as-parent/id'
as_parent() { inside env --chdir /home/parent HOME=/home/parent PATH=/opt/as-parent:/usr/bin /usr/local/bin/referee "$@"; }
printf 'game irish\nplayers red blue\n1 press red\n1.1 press blue\n' >"$root/home/parent/presses.txt"
as_parent play --camera off --microphone off --buttons presses.txt | tee /dev/stderr | grep 'Blue was last' >/dev/null
as_parent report
inside sh -c '[ "$(stat -c %U /home/parent/snap-report.zip)" = parent ]'
inside runuser -u snap-referee -- sh -c 'for file in /var/lib/snap-referee/games/*.jsonl; do [ -w "$file" ] || exit 1; done'
grep -q '"phones": true' "$root/var/lib/snap-referee/devices.json"

before=$(cd "$root/var/lib/snap-referee" && find . -type f -exec cksum {} + | sort)
inside /opt/source/systemd/install.sh
inside /opt/snap-referee/venv/bin/python -c 'import cv2, numpy, sys; print(sys.version, numpy.__file__, numpy.__version__, cv2.__version__)'
inside /opt/source/systemd/install.sh --uninstall
[[ ! -e $root/opt/snap-referee && $before == "$(cd "$root/var/lib/snap-referee" && find . -type f -exec cksum {} + | sort)" ]]
echo "${arch^^} INSTALL PASSED"
