//! The page's text: its styles and scripts, and the data as JSON that no name can break out of.

use super::Data;

macro_rules! files {
    ($($name:literal),*) => { concat!($(include_str!(concat!("page/", $name)), "\n"),*) };
}

const STYLE: &str = files!("page.css", "workspace.css");
const SCRIPT: &str = files!(
    "dom.js",
    "model.js",
    "focus.js",
    "viewport.js",
    "answer.js",
    "source.js",
    "layers.js",
    "coordinates.js",
    "graph.js",
    "floorplan.js",
    "fabric.js",
    "inspector.js",
    "candidates.js",
    "main.js"
);

/// The browser itself then refuses any request.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub(super) fn assemble(data: &Data) -> Vec<u8> {
    let title = escape(&data.title);
    // Only a `<` can end a script element, or start a comment in it. JSON has one only in a string.
    let json = serde_json::to_string(data).expect("it is plain data").replace('<', "\\u003c");
    let answers = data.kernels.iter().flat_map(|kernel| {
        let headlines = kernel.graphs.iter().map(|graph| &graph.headline);
        headlines.map(|words| format!("<p>{}: {}</p>", escape(kernel.name), escape(words)))
    });
    let answers: String = answers.collect();
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{title} · Weft report</title>
<style>
{STYLE}</style>
</head>
<body>
<noscript>{answers}<p>The rest of this report needs JavaScript.</p></noscript>
<script type="application/json" id="report-data">{json}</script>
<script>
"use strict";
{SCRIPT}</script>
</body>
</html>
"#
    )
    .into_bytes()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
