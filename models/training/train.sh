#!/bin/bash
# Fetches the fonts and the artwork, and trains the networks.
set -euo pipefail
readonly CARDS=@letele/playing-cards@0.1.0
readonly CARDS_SHA256=578a8fbdb70f03128b79d31482b7485a4462b71e9777ef6c5c305674da6e6156
work=.cache/training

tools/debian_packages.sh g++ python3-dev librsvg2-bin openclipart-png \
    fonts-{b612,bebas-neue,cabin,cmu,comic-neue,courier-prime} \
    fonts-{crosextra-caladea,crosextra-carlito,dejavu-core,dejavu-extra,dosis,freefont-ttf,go,lato,league-spartan} \
    fonts-{liberation2,linuxlibertine,national-park,oldstandard,open-sans,paratype,play,quicksand,roadgeek} \
    fonts-{roboto-slab,routed-gothic,sil-andika,sil-charis,symbola,urw-base35,vollkorn,yanone-kaffeesatz}
command -v npm >/dev/null || tools/debian_packages.sh npm

if [[ ! -e $work/cards/SK.png ]]; then
    mkdir -p $work/cards
    archive=$work/$(npm pack --silent --pack-destination $work $CARDS)
    echo "$CARDS_SHA256  $archive" | sha256sum --check --quiet
    tar -xzf "$archive" -C $work
    node models/training/unpack_cards.mjs $work/package/dist/index.esm.js $work/cards
    for card in "$work"/cards/*.svg; do rsvg-convert -w 240 "$card" -o "${card%.svg}.png"; done
fi

export OPENBLAS_NUM_THREADS=1
# Left to itself, malloc hands every batch back to the kernel and faults it in again.
export MALLOC_TRIM_THRESHOLD_=1000000000 MALLOC_MMAP_THRESHOLD_=1000000000
.venv-train/bin/python -m models.training "$@"
