"""Makes the simulator's sheets of cards. Run it after ``make train`` has fetched the artwork.

Three packs are Nicu Buculei's, from Debian's public-domain openclipart-png, and training leaves
them out. The fourth is the CC0 pack whose court pictures, but not indices, training uses.
"""

from pathlib import Path

from PIL import Image

CLIP_ART = Path("/usr/share/openclipart/png/recreation/games/cards")
ENGLISH = Path(".cache/training/cards")
SHEETS = Path("referee/sim/packs")
RANKS = ("a", *map(str, range(2, 11)), "j", "q", "k")
CARD_PX = (140, 196)


def _row(pack: str, row: int, suit: str) -> list[Path]:
    """Thirteen faces, then a joker in the first two rows and the back in the others."""
    back = CLIP_ART / f"cardbacks/back0{5 if pack == 'ornamental' else 7}.png"
    if pack == "english":
        faces = [ENGLISH / f"{suit}{rank}.png".upper().replace(".PNG", ".png") for rank in RANKS]
        return [
            *faces,
            CLIP_ART / f"white/white_jk_{'br'[row]}.png" if row < 2 else ENGLISH / "B1.png",
        ]
    faces = [CLIP_ART / f"{pack}/{pack}_{suit}_{rank}.png" for rank in RANKS]
    return [*faces, CLIP_ART / f"{pack}/{pack}_jk_{'br'[row]}.png" if row < 2 else back]


if __name__ == "__main__":
    for name in ("white", "ornamental", "bordered", "english"):
        sheet = Image.new("RGB", (CARD_PX[0] * 14, CARD_PX[1] * 4), "white")
        for row, suit in enumerate("shdc"):
            for column, path in enumerate(_row(name, row, suit)):
                card = Image.open(path).convert("RGBA").resize(CARD_PX, Image.Resampling.LANCZOS)
                sheet.paste(card, (column * CARD_PX[0], row * CARD_PX[1]), card)
        sheet.save(SHEETS / f"{name}.webp", quality=85)
