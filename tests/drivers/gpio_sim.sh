#!/bin/bash
# Boots Debian's kernel in QEMU with a gpio-sim chip, and runs in_the_guest.py against it.
# ROUNDS=5 is enough to try the drivers, and the usual 100 give the published figures.
set -euo pipefail
project=$PWD
work=$project/.cache/drivers/gpio
mkdir -p "$work"
cd "$work"

if [[ ! -e initrd ]]; then
    kernel=$(apt-cache search --names-only '^linux-image-6\.12\.[0-9]+\+deb[0-9]+-amd64$' | cut -d' ' -f1 | sort -V | tail -n 1)
    version=${kernel#linux-image-}
    version=${version%-amd64}
    apt-get download busybox-static linux-source-6.12 "$kernel" "linux-headers-$version-"{amd64,common} "linux-kbuild-$version"
    for package in ./*.deb; do dpkg-deb -x "$package" tree; done
    headers=$work/tree/usr/src/linux-headers-$version-amd64
    sed -i "s|/usr/src|$work/tree/usr/src|" "$headers/Makefile"

    # Debian builds neither module, and irq_sim calls a function that modules may not.
    mkdir -p module root/{bin,modules,host}
    tar -xJf tree/usr/src/linux-source-6.12.tar.xz -C module --strip-components=3 --occurrence \
        linux-source-6.12/{drivers/gpio/gpio-sim.c,kernel/irq/irq_sim.c}
    sed -i 's/handle_simple_irq(irq_to_desc(irqnum))/generic_handle_irq(irqnum)/' module/irq_sim.c
    printf '#include <linux/module.h>\nMODULE_LICENSE("GPL");\n' >>module/irq_sim.c
    echo 'obj-m := irq_sim.o gpio-sim.o' >module/Makefile
    make -s -C "$headers" M="$work/module" CONFIG_DEBUG_INFO_BTF_MODULES= modules
    cp module/*.ko root/modules
    for name in netfs 9pnet 9pnet_virtio 9p configfs; do
        xz -dc "$(find tree -name "$name.ko.xz")" >"root/modules/$name.ko"
    done
    cp "$(find tree -type f -name busybox -path '*bin*')" root/bin
    cp tree/boot/vmlinuz-* vmlinuz
    cat >root/init <<'INIT'
#!/bin/busybox sh
/bin/busybox --install -s /bin
for name in netfs 9pnet 9pnet_virtio 9p configfs irq_sim gpio-sim; do insmod /modules/$name.ko; done
mount -t 9p -o trans=virtio,ro,cache=loose,msize=512000 host /host
mount -t proc proc /host/proc; mount -t sysfs sys /host/sys; mount -t devtmpfs dev /host/dev
mount -t tmpfs tmp /host/run; mount -t configfs config /host/sys/kernel/config
cd /host/sys/kernel/config/gpio-sim && mkdir -p pi/bank
echo 54 >pi/bank/num_lines; echo pinctrl-bcm2711 >pi/bank/label; echo 1 >pi/live
TMPDIR=/run PYTHONPATH=$project:$project/.cache/drivers/gpio/lgpio chroot /host "$project/.venv/bin/python" \
    "$project/tests/drivers/in_the_guest.py" "$project/.cache/drivers/gpio/presser"
poweroff -f
INIT
    chmod +x root/init
    "$project/.venv/bin/pip" install --quiet --target lgpio lgpio==0.2.2.0
    (cd root && find . | cpio --quiet -o -H newc) >initrd
fi
gcc -O2 -o presser "$project/tests/drivers/presser.c"

# Counting instructions makes the guest's clock deaf to the host's load.
timeout 1800 qemu-system-x86_64 -accel tcg -cpu max -m 1024 -icount shift=3,sleep=off -nodefaults -nic none \
    -display none -serial stdio -no-reboot -kernel vmlinuz -initrd initrd \
    -append "console=ttyS0 quiet panic=-1 project=$project rounds=${ROUNDS:-100}" \
    -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap </dev/null | tee log
grep -q 'GPIO DRIVERS PASSED' log
