import re

from playwright.sync_api import expect

from tests.browser.table import button, code_of, connected, press, take_turn

INSULT = "You play like a <b>donkey</b>"


def act(desk, name, reason, term=None):
    press(desk.locator(f'[data-act="{name}"]'))
    if term:
        press(desk.locator("label", has_text=term))
    desk.get_by_label("Reason").fill(reason)
    press(desk.locator('[data-act="confirm"]'))
    expect(desk.get_by_text("Done, and logged.")).to_be_visible()


def assert_tabs_stand_apart(new_page, desk):
    gaps = """tabs => tabs.map((tab) => {
      const words = document.createRange();
      words.selectNodeContents(tab);
      return tab.offsetWidth - words.getBoundingClientRect().width;
    })"""
    for locale in ("sq", "it", "de"):
        small = {"viewport": {"width": 320, "height": 568}}
        page = new_page(small, locale=locale, storage_state=desk.context.storage_state())
        page.goto("/moderation/appeals/")
        assert min(page.locator(".desk-tabs a").evaluate_all(gaps)) >= 12


def sit_together(host, other, name="Zhurmuesi"):
    host.goto("/")
    press(button(host, "create-room"))
    connected(host)
    other.goto(f"/name/?next=/r/{code_of(host)}/")
    other.locator('[name="name"]').fill(name)
    other.locator('[name="name"]').press("Enter")
    press(button(other, "join").first)
    expect(host.locator("#seats")).to_contain_text(name)
    press(host.locator("#settings summary"))
    host.locator("#set-clock-0").check()
    press(button(host, "start"))
    for page in (host, other):
        page.wait_for_selector("#status")
        connected(page)


def test_an_insult_is_reported_sanctioned_at_the_open_table_appealed_and_logged(new_page, server):
    victim, culprit, desk = new_page(), new_page(), new_page()
    desk.goto("/accounts/signup/")
    desk.locator('[name="username"]').fill("Kujdestarja")
    desk.locator('[name="password1"]').fill("a long password")
    desk.locator('[name="password1"]').press("Enter")
    desk.wait_for_url("/")
    assert "now a moderator" in server.run("appoint_moderator", "Kujdestarja").stdout
    sit_together(victim, culprit)
    loads = []
    for page in (victim, culprit):
        page.on("load", loads.append)

    press(culprit.locator('.bar [data-open="chat"]'))
    field = culprit.locator("#chat-form input")
    field.fill(INSULT)
    press(button(culprit, "say"))
    expect(victim.locator(".seat .bubble")).to_have_text(INSULT)

    press(victim.locator('.bar [data-open="chat"]'))
    press(victim.locator('#chat [data-open="people"]'))
    press(button(victim, "report"))
    victim.get_by_label("What is wrong?").select_option("insult")
    victim.get_by_label("Details").fill("Rude from the first card")
    press(button(victim, "send-report"))
    expect(victim.locator("#report [data-sent]")).to_be_visible()
    while (drawers := victim.locator("dialog[open]")).count():
        press(drawers.last.get_by_role("button", name="Close").first)

    desk.reload()
    press(desk.get_by_role("link", name="Moderation"))
    press(desk.locator("#tab-reports"))
    press(desk.get_by_role("link", name="Zhurmuesi"))
    expect(desk.locator("#open-reports")).to_contain_text(INSULT)
    expect(desk.locator("#open-reports")).to_contain_text("Rude from the first card")

    sanction, voice = culprit.locator("#sanction"), culprit.locator("#chat-voice")
    act(desk, "mute", "Insults in chat", "1 hour")
    expect(sanction).to_have_attribute("data-kind", "mute")
    expect(sanction).to_contain_text(re.compile("until .*:.*Insults in chat", re.DOTALL))
    expect(sanction).not_to_contain_text("UTC")  # The first date on this page, and pushed.
    expect(voice).to_have_text("A moderator has muted you.")
    expect(field).to_be_hidden()
    press(culprit.locator("#chat").get_by_role("button", name="Close"))
    expect(sanction.get_by_role("link")).to_be_in_viewport(ratio=1)
    banner, bar = sanction.bounding_box(), culprit.locator(".bar").bounding_box()
    assert banner["y"] + banner["height"] <= bar["y"]
    expect(culprit.locator("#hand [data-card]").first).to_be_visible()

    act(desk, "ban", "The same at other tables", "7 days")
    expect(sanction).to_have_attribute("data-kind", "ban")
    expect(voice).to_have_attribute("data-why", "banned")
    expect(culprit.locator("#hand [data-card]")).to_have_count(0)
    expect(victim.locator(".seat", has_text="Zhurmuesi")).to_contain_text("Removed")
    # There is no clock, so the turn comes round again only if a bot plays the banned seat.
    for _ in range(2):
        victim.wait_for_selector('#status[data-my-turn="true"]')
        take_turn(victim)
    assert not loads

    press(sanction.get_by_role("link"))
    ban = culprit.locator('.case[data-kind="ban"]')
    expect(ban).to_contain_text("The same at other tables")
    press(ban.locator('[data-action="appeal"]'))
    ban.get_by_role("textbox").fill("I am sorry, and it was only once")
    press(ban.locator('[data-action="send-appeal"]'))
    expect(ban.locator("[data-appeal]")).to_have_attribute("data-appeal", "waiting")

    press(desk.locator("#tab-appeals"))
    assert_tabs_stand_apart(new_page, desk)
    expect(desk.get_by_text("I am sorry, and it was only once")).to_be_visible()
    act(desk, "grant", "One more chance")
    culprit.reload()
    expect(ban.locator('[data-appeal="granted"]')).to_contain_text("One more chance")
    culprit.goto(victim.url)
    expect(sanction).to_contain_text("Your appeal has an answer.")
    press(button(culprit, "acknowledge"))
    expect(sanction).to_have_attribute("data-kind", "mute")
    victim.goto("/standing/")
    expect(victim.locator("#reports")).to_contain_text("A moderator agreed with your report")

    press(desk.locator("#tab-log"))
    entries = desk.locator("#audit-log li", has_text="Zhurmuesi")
    expect(entries).to_contain_text(
        [
            re.compile(f"{title}.*{reason}.*Kujdestarja", re.DOTALL)
            for title, reason in (
                ("Sanction lifted", "One more chance"),
                ("Appeal granted", "One more chance"),
                ("Ban", "The same at other tables"),
                ("Report resolved", "Insults in chat"),
                ("Muted in chat", "Insults in chat"),
            )
        ]
    )
