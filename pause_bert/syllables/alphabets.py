"""ARPAbet and SAMPA as IPA."""

import re
from collections.abc import Callable

from pause_bert.syllables.phones import Phones, split_ipa

_ARPABET: dict[str, str] = dict(
    re.findall(
        r"(\w+)=(\w+)",
        "AA=ɑ AE=æ AH=ʌ AH0=ə AO=ɔ AW=aʊ AX=ə AXR=ɚ AY=aɪ EH=ɛ ER=ɚ EY=eɪ IH=ɪ IX=ɪ IY=i OW=oʊ OY=ɔɪ UH=ʊ UW=u UX=u "
        "B=b CH=tʃ D=d DH=ð DX=t EL=əl EM=əm EN=ən F=f G=ɡ HH=h HV=h JH=dʒ K=k L=l M=m N=n NG=ŋ NX=n P=p Q=t R=ɹ "
        "S=s SH=ʃ T=t TH=θ V=v W=w Y=j Z=z ZH=ʒ",
    )
)
_ARPABET_SEPARATORS = re.compile(r"[\s_.+-]+")
# The letters that SAMPA and X-SAMPA use for English, German and French. Other small letters stand for themselves.
_SAMPA = str.maketrans("A{6QE@3IO29&U}VYBCDGHJLNRSTXZ?45~=", "ɑæɐɒɛəɜɪɔøœɶʊʉʌʏβçðɣɥɲʎŋʁʃθχʒʔɾɫ\u0303\u0329", "\\")


def from_arpabet(label: str, language: str) -> Phones | None:
    """The phones of a label such as `AH0` or `K_AE1_T`, or None if it is not ARPAbet."""
    symbols = _ARPABET_SEPARATORS.split(label.upper())
    sounds = [_ARPABET.get(symbol) or _ARPABET.get(symbol.rstrip("012")) for symbol in symbols if symbol]
    return None if None in sounds else split_ipa(" ".join(filter(None, sounds)), language)


def from_sampa(label: str, language: str) -> Phones:
    """The phones of a label such as `Za~`."""
    return split_ipa(label.replace("@`", "ɚ").translate(_SAMPA), language)


ALPHABETS: dict[str, Callable[[str, str], Phones | None]] = {
    "ipa": split_ipa,
    "arpabet": from_arpabet,
    "sampa": from_sampa,
}
