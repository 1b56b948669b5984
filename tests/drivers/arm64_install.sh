#!/bin/bash
# Installs twice, plays and uninstalls in an emulated arm64 Trixie root. Needs Linux 6.7 or later.
set -euo pipefail
root=$PWD/.cache/drivers/arm64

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

mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
sed 's/:OPF$/:F/' /usr/lib/binfmt.d/qemu-aarch64.conf | sed 's|:/usr/libexec/[^:]*:|:/usr/bin/qemu-aarch64-static:|' >/proc/sys/fs/binfmt_misc/register
# shellcheck disable=SC2016 # apt expands this itself
mirror=$(apt-get indextargets --format '$(REPO_URI)' | grep -m 1 '/debian/$')
if [[ ! -e $root/etc/debian_version ]]; then
    mmdebstrap --quiet --mode=root --skip=check/qemu,chroot/mount,setup/mknod --arch=arm64 --variant=apt \
        --include=systemctl,passwd,hostname trixie "$root" "$mirror"
fi
mount --rbind /dev "$root/dev"
mount --rbind /proc "$root/proc"
printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
chmod +x "$root/usr/sbin/policy-rc.d"
cp /etc/ssl/certs/ca-certificates.crt "$root/opt/host.crt"
cp /etc/hosts /etc/resolv.conf "$root/etc"
rm -rf "$root/opt/source"
mkdir "$root/opt/source"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$root/opt/source"
cp -r .cache/speech-model "$root/opt/source/.speech-model"

inside() { chroot "$root" env -i PATH=/usr/sbin:/usr/bin PIP_CERT=/opt/host.crt PIP_NO_COMPILE=1 DEBIAN_FRONTEND=noninteractive "$@"; }
referee=(runuser -u snap-referee -- env REFEREE_HOME=/var/lib/snap-referee /opt/snap-referee/venv/bin/referee)
inside /opt/source/systemd/install.sh --speech-model /opt/source/.speech-model
inside "${referee[@]}" demo --headless --races 1 --json | tee /dev/stderr | grep '"wrong": 0' >/dev/null
before=$(cd "$root/var/lib/snap-referee" && find . -type f -exec cksum {} + | sort)
inside /opt/source/systemd/install.sh
inside /opt/snap-referee/venv/bin/python -c 'import cv2, numpy, sys; print(sys.version, numpy.__file__, numpy.__version__, cv2.__version__)'
inside /opt/source/systemd/install.sh --uninstall
[[ ! -e $root/opt/snap-referee && $before == "$(cd "$root/var/lib/snap-referee" && find . -type f -exec cksum {} + | sort)" ]]
echo "ARM64 INSTALL PASSED"
