"""Light and dark."""

from playwright.sync_api import expect

LIGHT, DARK = "rgb(243, 240, 233)", "rgb(20, 22, 27)"


def test_the_theme_is_the_systems_until_one_is_chosen_for_every_tab(campaign, url, visit):
    page, other = visit(url), visit(url)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", DARK)
    page.get_by_label("Theme").select_option("light")
    expect(page.locator("body")).to_have_css("background-color", LIGHT)
    page.get_by_label("Theme").select_option("dark")
    expect(other.locator("body")).to_have_css("background-color", DARK)
    other.reload()
    expect(other.locator("body")).to_have_css("background-color", DARK)
    other.get_by_label("Theme").select_option("auto")
    expect(other.locator("body")).to_have_css("background-color", LIGHT)
