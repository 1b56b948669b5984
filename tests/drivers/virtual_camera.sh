#!/bin/bash
# Unpacks Trixie's libcamera into a folder, and runs on_the_virtual_camera.py there.
set -euo pipefail
root=$PWD/.cache/drivers/camera
# shellcheck disable=SC2016 # apt expands this itself
mirror=$(apt-get indextargets --format '$(REPO_URI)' | grep -m 1 '/debian/$')

if [[ ! $root/ready -nt $0 ]]; then
    rm -rf "$root"
    mkdir -p "$root"
    mmdebstrap --quiet --variant=extract --aptopt='APT::Default-Release "trixie-backports"' \
        --include=python3-libcamera,libcamera-ipa,python3-numpy,python3-pil,python3-prctl \
        trixie "$root" "deb $mirror trixie main" "deb $mirror trixie-backports main"
    for folder in bin lib lib64; do [[ -e $root/$folder ]] || ln -s "usr/$folder" "$root/$folder"; done
    install=(.venv/bin/pip install --quiet --target "$root/opt/py")
    wheels=(--python-version 3.13 --only-binary :all:)
    "${install[@]}" "${wheels[@]}" --no-deps picamera2 piexif simplejpeg videodev2 av libarchive-c tqdm OpenEXR opencv-python-headless onnxruntime
    "${install[@]}" "${wheels[@]}" pydantic platformdirs jsonschema charset-normalizer
    "${install[@]}" --no-deps pidng
    touch "$root/ready"
fi

rm -rf "$root/opt/project"
mkdir -p "$root/opt/project" "$root/frames" "$root/tmp"
cp -r referee models tests/drivers/on_the_virtual_camera.py "$root/opt/project"
.venv/bin/python - "$root/frames/0.jpg" <<'PYTHON'
import random, sys, cv2
from referee.core.cards import Rank
from referee.sim import film, motions, tabletop
table = tabletop.Tabletop(film.Film((1280, 720), "english", random.Random(0)), ["red"], random.Random(0))
table.set_out({"middle": [motions.RealCard(Rank.SEVEN, 1)]})
cv2.imwrite(sys.argv[1], table.frame(0))
PYTHON
mkdir -p "$root/usr/share/libcamera/pipeline/virtual"
cat >"$root/usr/share/libcamera/pipeline/virtual/virtual.yaml" <<'YAML'
"Table":
  supported_formats: [{width: 1280, height: 720, frame_rates: [30, 30]}]
  frames: {path: /frames/}
  model: Table
YAML
libraries=/usr/lib/x86_64-linux-gnu
PYTHONPATH=/opt/py LD_LIBRARY_PATH=$libraries/blas:$libraries/lapack \
    timeout 300 chroot "$root" /usr/bin/python3.13 /opt/project/on_the_virtual_camera.py 2>&1 | grep -v DmaBufAllocator
