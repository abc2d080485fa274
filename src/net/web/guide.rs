//! The pages of the manual that a bot's author needs, as HTML.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

const PAGES: [(&str, &str); 4] = [
    ("bots", include_str!("../../../docs/bots.md")),
    ("learning", include_str!("../../../docs/learning.md")),
    ("playing", include_str!("../../../docs/playing.md")),
    ("protocol", include_str!("../../../protocol.md")),
];

/// Gives each page's path among the assets, and its HTML.
pub fn files() -> impl Iterator<Item = (String, String)> {
    PAGES.into_iter().map(|(name, markdown)| (format!("server/{name}.html"), to_html(markdown)))
}

/// A link to a page that is not served becomes plain text.
fn to_html(markdown: &str) -> String {
    let (mut out, mut is_link) = (String::new(), false);
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(|mut event| {
        if let Event::Start(Tag::Link { dest_url, .. }) = &mut event {
            let address = address_of(dest_url);
            is_link = address.is_some();
            *dest_url = address?.into();
        }
        (is_link || event != Event::End(TagEnd::Link)).then_some(event)
    });
    html::push_html(&mut out, events);
    out
}

fn address_of(link: &str) -> Option<String> {
    let Some((path, anchor)) = link.split_once(".md") else { return Some(link.to_owned()) };
    let (name, _) = PAGES.into_iter().find(|(name, _)| path.rsplit('/').next() == Some(name))?;
    Some(format!("/guide/{name}{anchor}"))
}

#[test]
fn links_lead_to_served_pages_or_nowhere() {
    assert_eq!(
        to_html("[a](../protocol.md#lanes) [b](arena.md) [c](#d)"),
        "<p><a href=\"/guide/protocol#lanes\">a</a> b <a href=\"#d\">c</a></p>\n"
    );
}
