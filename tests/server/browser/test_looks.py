"""Small screens, long names, other scripts, and accessibility."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

IS_UNCOVERED = """node => {
  const { x, y, width, height } = node.getBoundingClientRect();
  return [y + 3, y + height - 3].every(level =>
    node.contains(node.getRootNode().elementFromPoint(x + width / 2, level)));
}"""

LINES = """node => {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getClientRects().length;
}"""

# Where some words are drawn, from left to right.
LEFT_TO_RIGHT = """(node, words) => {
  const left = word => {
    const texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    while (!texts.nextNode().data.includes(word));
    const range = new Range(), start = texts.currentNode.data.indexOf(word);
    range.setStart(texts.currentNode, start);
    range.setEnd(texts.currentNode, start + word.length);
    return range.getBoundingClientRect().left;
  };
  return words.toSorted((a, b) => left(a) - left(b));
}"""


def test_a_small_phone_shows_everything(visitor, page, serve, shop_model):
    service = serve(shop_model, "--title", "Build your own electric cargo bike")
    visitor.use_phone().visit(service, line="cargo")
    assert page.locator("h1").evaluate("title => title.scrollWidth <= title.clientWidth")
    clear = visitor.button("Clear Line").bounding_box()
    assert min(clear["width"], clear["height"]) >= 44
    visitor.click("Review")
    assert visitor.summary.get_by_role("heading").evaluate(IS_UNCOVERED)
    for control in [*visitor.summary.locator(".line").all(), visitor.button("Download JSON")]:
        control.evaluate("node => node.scrollIntoView({ block: 'nearest' })")
        assert control.evaluate(IS_UNCOVERED)
    visitor.option("display", "LED").focus()
    for _ in range(8):
        visitor.press("Shift+Tab")
        assert page.locator(".cards :focus").evaluate(IS_UNCOVERED)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_long_names_break_no_value_and_stay_apart(visitor, page, serve, write_net, plain):
    names = [
        *(f"Maximum_width_of_the_{side}_loading_platform" for side in ("left", "rear", "side")),
        *("W" * 39 + last for last in "AB"),
    ]
    visitor.visit(serve(write_net([plain(name, "1200", "900") for name in names]), "--show-rules"))
    assert [value.evaluate(LINES) for value in page.locator(".line bdi").all()] == [1] * len(names)
    visitor.click("Rules")
    labels = page.locator(".node text")
    assert len({text.split(" (")[0] for text in labels.all_text_contents()}) == len(names)
    ring = page.locator("#graph svg").bounding_box()
    for box in (label.bounding_box() for label in labels.all()):
        assert ring["x"] <= box["x"] <= ring["x"] + ring["width"] - box["width"]


def test_right_to_left_values_keep_their_place(
    visitor, page, serve, conet, write_net, plain, tmp_path
):
    colour, red, blue = "צבע", "אדום", "כחול"
    rules = [{"when": {colour: [red, blue, "ירוק"]}, "best": "S"}, {"best": "M"}]
    net = write_net(
        [
            plain(colour, red, blue, "ירוק", "x"),
            {"name": "size", "values": ["S", "M"], "rules": rules},
        ]
    )
    (tmp_path / "rules.txt").write_text(f"{colour} = {red} -> size = S", encoding="utf-8")
    conet("constrain", net, "rules.txt", "-o", "model.json")
    visitor.visit(serve(tmp_path / "model.json", "--show-rules"), size="M").choose(**{colour: red})
    for text in (visitor.dialog.get_by_role("heading"), page.locator("#conflict-text")):
        assert text.evaluate(LEFT_TO_RIGHT, [red, colour]) == [colour, red]
    visitor.click("Cancel")
    visitor.click("Rules")
    page.get_by_role("combobox").select_option("Size")
    assert page.locator(".when").first.evaluate(LEFT_TO_RIGHT, [blue, red]) == [red, blue]


def test_axe_finds_nothing_serious(visitor, page, serve, priced_model, cabinet_model):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()

    def check():
        found = axe.run(page, options={"preload": False}).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]) for each in serious] == []

    visitor.open(f"{serve(priced_model, '--show-rules').url}#frame=carbon&colour!=black&wings=yes")
    visitor.button("Alternatives").click()
    visitor.button("Take this one").first.wait_for()
    check()
    visitor.choose(line="cargo")
    check()
    visitor.click("Cancel")
    visitor.click("Rules")
    check()
    page.emulate_media(color_scheme="dark")
    visitor.use_phone().visit(serve(cabinet_model), wood="ash")
    check()
