"""The committed glyph modules are what tools/make_fonts.py builds."""

import pytest

import make_fonts


@pytest.mark.parametrize("module", make_fonts.MODULES)
def test_glyphs_module_is_up_to_date(module):
    built = (make_fonts.OUTPUT / module).read_text(encoding="utf-8")
    assert built == make_fonts.build(module), "run tools/make_fonts.py"
