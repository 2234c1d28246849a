// The PDF's layout. The report comes from pdf.py as JSON, so its strings are never read as markup.
#let report = json(bytes(sys.inputs.report))
#let colour(name) = rgb(report.colours.at(name))
#let small = text.with(size: 8pt, weight: "regular", fill: colour("muted"))

// Typst lets a word overflow, so one that is too long may break after a comma or colon, or failing that anywhere.
#let breakable(word, width) = if measure(word).width <= width { word } else {
  let parts = word.matches(regex("[^,:]+[,:]*|[,:]+")).map(part => part.text)
  if parts.len() > 1 { parts.map(part => breakable(part, width)) } else { word.clusters() }.join(box())
}
#let fit(string, each: word => word) = if string != "" {
  let lines = string.split("\n").map(line => line.split(regex("[ \\p{Cc}]")))
  layout(room => lines.map(words => words.map(word => each(breakable(word, room.width))).join(" ")).join("\n"))
}
#let caption(title) = block(above: 12pt, below: 4pt, sticky: true, strong(fit(title)))

// The boxes keep an option from breaking at its hyphens.
#let command(string) = block(width: 100%, fill: colour("stripe"), inset: 6pt, {
  text(8pt, font: "DejaVu Sans Mono", fit(string, each: box))
})

#let sentence(it, size: 9.5pt) = block(
  breakable: it.text.len() > 2000, // it may be taller than a page
  sticky: it.text.ends-with(":") and it.command == "",
  ..if it.tag != "" { (stroke: (left: 3pt + colour(it.tone)), outset: (left: -1.5pt), inset: (left: 10pt)) },
  stack(
    text(8.5pt, strong(fit(it.tag))),
    text(size, fit(it.text)),
    if it.command != "" { pad(y: 3pt, command(it.command)) },
    small(fit(it.basis)),
  ),
)

// A chart's own margin hangs outside the text. One too tall for a page with a heading is shrunk.
#let chart(it) = context {
  let drawn = image.with(bytes(it.svg), format: "svg", alt: it.title)
  let width = (report.width + 2 * report.bleed) * 1pt
  let shrink = calc.min(1, 720pt / measure(drawn(width: width)).height)
  block(inset: (x: -report.bleed * shrink * 1pt, y: -4pt), drawn(width: width * shrink))
}

#let tabulated(it) = {
  let span = it.header.len()
  let (cells, whole) = ((), ())
  for (n, row) in it.rows.enumerate(start: 1) {
    // Blanks that start a row mean "as above". They are filled in grey, since any row may open a page.
    let blanks = if whole == () { 0 } else { (..row, "end").position(cell => cell != "") }
    whole = whole.slice(0, blanks) + row.slice(blanks)
    cells += whole.slice(0, blanks).map(cell => text(colour("muted"), fit(cell))) + row.slice(blanks).map(fit)
    // An empty last column ties the last row to the note, which would otherwise open a page alone.
    let tie = table.cell(rowspan: if n == it.rows.len() { 2 } else { 1 })[]
    cells += (tie, table.hline(stroke: 0.5pt + colour("rule")))
  }
  caption(it.title)
  set text(7.5pt)
  set table.cell(breakable: it.rows.flatten().any(cell => cell.len() > 500)) // such a row may be taller than a page
  table(
    columns: span + 1,
    column-gutter: (1fr,) * (span - 1) + (if span > 1 and it.numeric.last() { 0pt } else { 1fr },),
    stroke: none,
    inset: (x, _) => (y: 2.5pt, right: if x < span - 1 { 8pt } else { 0pt }, left: 0pt),
    align: it.numeric.map(numeric => if numeric { right } else { left }),
    table.header(..it.header.map(cell => strong(fit(cell))), [], table.hline(stroke: 0.5pt + colour("muted"))),
    ..cells,
    table.cell(colspan: span, align: left, small(fit(it.note))),
  )
}

#let blocks = (
  sentence: sentence,
  chart: chart,
  table: tabulated,
  bullets: it => caption(it.title) + list(spacing: 4pt, ..it.items.map(fit)),
  command: it => command(it.text),
)

#set document(title: report.title, date: none) // undated, so the same report gives the same bytes
#set text(9.5pt, font: "DejaVu Sans", fill: colour("ink"), top-edge: 1em, bottom-edge: -0.35em, ligatures: false)
#set par(leading: 0pt, spacing: 9pt)
#set page(paper: "a4", margin: (x: (210mm - report.width * 1pt) / 2, top: 40pt, bottom: 50pt), footer: small(grid(
  columns: (1fr, 70pt),
  block(height: 1.35em, clip: true, fit(report.title)),
  align(right, context counter(page).display((n, all) => [#n of #all], both: true)),
)))
#show heading: set text(14pt)
#show heading: set block(
  width: 100%, above: 20pt, below: 8pt, inset: (bottom: 2pt), stroke: (bottom: 0.8pt + colour("rule")),
)

#block(below: 4pt, text(20pt, strong(fit(report.title))))
#block(below: 14pt, text(fill: colour("muted"), fit(report.subtitle)))
#if report.terms != "" { block(small(fit(report.terms))) }
#for headline in report.headlines { sentence(headline, size: 10.5pt) }
#for section in report.sections {
  heading(section.title)
  for it in section.blocks { blocks.at(it.kind)(it) }
}
