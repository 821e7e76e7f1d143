"""Backticks set code in a page, before and after its Python has started."""

import carom
from carom import MarkStyle, Markup, Note, Vec
from carom_visualizer.presets import find_preset
from pages import RUNTIME, drag, pairs

CODE = "texts => texts.filter(t => getComputedStyle(t).fontFamily.includes('monospace'))"


def test_code_is_monospace_in_the_stored_picture_and_in_the_live_one(cli, visit):
    scene = find_preset("face-hit").scene.replace(
        notes=[Note("Call `hit(<b>)` with a lone ` too", Vec(150, 120))],
        markup=Markup((MarkStyle("n", text="`größe` = {}"),), titles=("In `step`",)),
    )
    carom.save(scene, "a.toml")
    cli("shot", "a.toml", "-o", "a.html", "--caption", "Then `vy = -vy`", *RUNTIME)
    figure = visit("a.html").locator(".carom")

    def code():
        texts = figure.locator("svg text:visible")
        return sorted(texts.evaluate_all(f"{CODE}.map(t => t.textContent)"))

    stored, before = code(), pairs(figure)[0]
    assert stored == ["e", "gr", "hit(<b>)", "step", "öß"]
    assert figure.locator("figcaption code").inner_text() == "vy = -vy"
    drag(figure, "ball 0", (-6, 0))
    assert pairs(figure)[0].x < before.x
    assert code() == stored
    assert "`" in "".join(figure.locator("svg text:visible").all_text_contents())
