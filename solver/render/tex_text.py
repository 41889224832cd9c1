"""Any Unicode text as source that pdflatex accepts with T1 fonts and amssymb."""

import re
import unicodedata
from functools import cache

_RESERVED = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    "\xa0": "~",
    "\u2009": r"\,",
    "\u202f": r"\,",
}
# T1 fonts would join these pairs into dashes and quotation marks.
_LIGATURE = re.compile(r"([-<>,'])(?=\1)")
_NEEDS_CARE = re.compile(r"[⁰¹²³⁴-⁹⁺⁻ⁿᵀ]+|[₀-₉₊₋ᵢⱼₖₙ]+|[^\x20-\x7e]+?|[&%$#_{}\\~^`\"]")
_FOREIGN_JOIN = re.compile(r"\\transliterated\{([^{}]*)\}\{([^{}]*)\}\\transliterated\{([^{}]*)\}\{")
# LaTeX knows these as they stand.
_NATIVE = re.compile(r"[¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț–—‘’‚“”„†‡•…‰€™]")
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0323\u0327", "`'^~=u.\"rvdc", strict=True)
)


def _commands(characters: str, names: str) -> dict[str, str]:
    return {character: f"\\{name}" for character, name in zip(characters, names.split(), strict=True)}


SYMBOLS = (
    {"−": "-", "′": "{}'", "″": "{}''", "∣": "|", "ˆ": r"\hat{\ }", "ο": "o", "\u2061": ""}
    | _commands(
        "αβγδεϵζηθικλμνξπρσςτυφϕχψωΓΔΘΛΞΠΣΥΦΨΩ",
        "alpha beta gamma delta varepsilon epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma varsigma tau "
        "upsilon varphi phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega",
    )
    | _commands(
        "×÷±∓·⋅∗∘∖√∞≈≠≤≥≪≫∼≅≡∝∈∉⊂⊆∪∩∅⊥⟂⊤∥‖∠∑∏∫∂∇∀∃∴⊕⊗←→↔↦⇐⇒⇔⟶⟹⟺⋮⋯⋱⟨⟩ℓ✓",
        "times div pm mp cdot cdot ast circ backslash surd infty approx neq leq geq ll gg sim cong equiv propto in "
        "notin subset subseteq cup cap emptyset perp perp top parallel Vert angle sum prod int partial nabla forall "
        "exists therefore oplus otimes leftarrow rightarrow leftrightarrow mapsto Leftarrow Rightarrow Leftrightarrow "
        "longrightarrow Longrightarrow Longleftrightarrow vdots cdots ddots langle rangle ell checkmark",
    )
    | {character: rf"\mathbb{{{letter}}}" for character, letter in zip("ℂℕℚℝℤ", "CNQRZ", strict=True)}
)


def escaped(text: str) -> str:
    source = _LIGATURE.sub(
        r"\1{}", _NEEDS_CARE.sub(lambda match: _source(match[0]), unicodedata.normalize("NFC", text))
    )
    joined = 1
    while joined:
        source, joined = _FOREIGN_JOIN.subn(r"\\transliterated{\1\3}{\2", source)
    return source


@cache
def _source(characters: str) -> str:
    """One character, or a run of superscripts or of subscripts."""
    if characters in _RESERVED:
        return _RESERVED[characters]
    if characters in SYMBOLS:
        return rf"\ensuremath{{{SYMBOLS[characters]}}}"
    if position := script_position(characters[0]):
        return rf"\text{position}script{{{escaped(unicodedata.normalize('NFKC', characters))}}}"
    if _NATIVE.match(characters):
        return characters
    letter, *marks = list(unicodedata.normalize("NFD", characters))
    if letter.isascii() and letter.isalpha() and all(mark in _ACCENTS for mark in marks):
        for mark in marks:
            letter = f"\\{_ACCENTS[mark]}{{{letter}}}"
        return letter
    from anyascii import anyascii

    return rf"\transliterated{{{characters}}}{{{escaped(anyascii(characters))}}}"


def script_position(character: str) -> str:
    """ "super" or "sub" for a raised or lowered character, or else nothing."""
    return {"<super>": "super", "<sub>": "sub"}.get(unicodedata.decomposition(character).partition(" ")[0], "")
