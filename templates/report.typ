// Lays out the document that writers/to_pdf.py passes in as JSON.
#let report = json(bytes(sys.inputs.report))
#let paper = json(bytes(sys.inputs.paper))
#let (text-width, gap) = (paper.width * 1pt, paper.gap * 1pt)
#let colours = (linear: rgb("b34d00"), logistic: rgb("0067a9"))
#let muted = rgb("595959")
#let serif = "Libertinus Serif"
#let apa = report.style == "apa"
#let (body-size, margin, row-air) = (10pt, 17mm, 0.28em)

// Text and formulas

#let formula(row) = for node in row {
  let kind = node.kind
  if kind == "Symbol" { node.text.clusters().map(letter => [#symbol(letter)]).join() }
  else if kind in ("Number", "Words") { math.class("normal", text(font: serif, node.text)) }
  else if kind == "Gap" { h(0.2em) }
  else if kind == "Sign" { math.class("unary", symbol(node.text)) }
  else if kind == "Operator" { [#symbol(node.text)] }
  else if kind == "Fraction" { math.frac(formula(node.top), formula(node.bottom)) }
  else if kind == "Power" { math.attach(formula(node.base), tr: formula(node.exponent)) }
  else if kind == "Root" { math.sqrt(formula(node.inner)) }
  else if kind == "Subscript" { math.attach(formula(node.base), br: formula(node.index)) }
  else if kind == "Accent" { math.accent(formula(node.base), if node.mark == "hat" { "\u{302}" } else { "\u{304}" }) }
  else if kind == "Brackets" { $(#formula(node.inner))$ }
}

#let words(string) = {
  let start = 0
  for long in string.matches(regex(sys.inputs.long-word)) {
    string.slice(start, long.start)
    long.text.clusters().map(box).join()
    start = long.end
  }
  [#string.slice(start)]
}

#let mono(string) = text(font: "DejaVu Sans Mono", size: 0.8em, words(string))

#let spans(value) = {
  if type(value) == str { words(value) }
  else if type(value) == array { value.map(spans).join() }
  else if value.kind == "InlineMath" { math.equation(formula(value.node)) }
  else if value.style == "emphasis" { emph(words(value.text)) }
  else if value.style == "code" { mono(value.text) }
  else if value.style == "strong" { strong(words(value.text)) }
  else { text(fill: colours.at(value.style), strong(words(value.text))) }
}

#let given(value) = value not in ("", ())
#let note(value) = text(size: 8.5pt, fill: muted, par(leading: 0.5em, spans(value)))
#let caption(label, item) = if apa { text(size: 10pt)[*#label* \ #emph(words(item.title))] } else {
  text(size: 9pt, par(leading: 0.5em)[*#label. #words(item.title)* #spans(item.caption)])
}

#let equation(pieces) = block(inset: (left: 1.5em), above: 1em, below: 1em, context {
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  let room = text-width - 3.5em.to-absolute()
  par(hanging-indent: 1.5em, leading: 0.6em, for (index, piece) in pieces.enumerate() {
    // Something unseen on its left keeps a piece's first operator spaced as one between terms.
    let before = if index > 0 { math.class("normal", box()) }
    let set-piece = box(math.equation(math.display(before + formula(piece))))
    text(size: calc.min(1, room / measure(set-piece).width) * 1em, set-piece)
  })
})

// Tables

#let aside(value) = text(size: 0.93em, fill: muted, spans(value))

#let number-cell(cell, room, stacked) = {
  // Each part is as wide as the widest in its column, which lines up the decimal points.
  let padded(body, width) = body + h(calc.max(0pt, width - measure(body).width))
  let (whole, fraction) = cell.number
  if stacked and room.aside > 0pt {
    box(whole + fraction)
    if given(cell.aside) { linebreak() + box(aside(cell.aside)) }
  } else {
    box(h(calc.max(0pt, room.whole - measure(whole).width)) + whole + padded([#fraction], room.fraction))
    if room.aside > 0pt { sym.wj + box(h(0.3em) + padded(aside(cell.aside), room.aside)) }
  }
}

#let text-cell(cell) = spans(cell.text) + if given(cell.aside) [ #aside(cell.aside)]

#let sheet-table(sheet) = context {
  let count = sheet.columns.len()
  let rooms = sheet.rooms.map(room => (
    whole: measure(room.whole).width,
    fraction: measure(room.fraction).width,
    aside: measure(aside(room.aside)).width,
  ))
  let inset(x, span: 1, y: row-air) = (
    left: if x > 0 { gap / 2 } else { 0pt },
    right: if x + span < count { gap / 2 } else { 0pt },
    y: y,
  )
  let groups = sheet.groups.map(cell => {
    let body = if cell.text != "" { block(width: 100%, stroke: (bottom: 0.4pt + gray), inset: (bottom: 0.4em), spans(cell.text)) }
    table.cell(colspan: cell.span, align: center + bottom, inset: inset(cell.column, span: cell.span, y: 0.25em) + (top: 0.5em), [#body])
  })
  let headings = sheet.columns.enumerate().map(((x, column)) => table.cell(inset: inset(x, y: 0.5em), {
    strong([#spans(column.heading.text)])
    if given(column.heading.aside) { linebreak() + text(size: 0.9em, aside(column.heading.aside)) }
  }))
  let air = table.cell(colspan: count, inset: 0.07em, [])
  let cells(row) = {
    if row.ruled { (air, table.hline(stroke: 0.4pt + gray), air) }
    row.cells.map(cell => table.cell(
      colspan: cell.span,
      inset: inset(cell.column, span: cell.span, y: if sheet.prose { 0.4em } else { row-air }),
      if cell.number != none { number-cell(cell, rooms.at(cell.column), sheet.stacked) }
      else if cell.column == 0 and row.indent { pad(left: paper.indent * 1pt, [#text-cell(cell)]) }
      else { [#text-cell(cell)] },
    ))
  }
  let between = if sheet.prose { table.hline(stroke: 0.3pt + luma(200)) } else { () }
  set table.cell(breakable: false)
  table(
    columns: sheet.widths.enumerate().map(((x, width)) => width * 1pt + inset(x).left + inset(x).right),
    align: (x, _) => if sheet.columns.at(x).align == "number" { center } else { left },
    stroke: none,
    table.header(table.hline(stroke: 0.7pt), ..groups, ..headings, table.hline(stroke: 0.4pt), air),
    ..sheet.rows.map(cells).intersperse(between).flatten(),
    table.footer(air, table.hline(stroke: 0.7pt)),
  )
}

#let show-table(item) = for sheet in item.sheets {
  let label = [Table #item.number#if sheet.continued [, continued]]
  block(breakable: not sheet.short, above: 1.3em, below: 1.3em, {
    block(sticky: true, below: 0.55em, caption(label, sheet))
    block(spacing: 0.55em, {
      set text(size: sheet.size * 1pt)
      set par(leading: 0.45em)
      sheet-table(sheet)
    })
    if given(sheet.note) { block(above: 0.55em, note(sheet.note)) }
  })
}

// Blocks

#let figure-at(item, width) = block(breakable: false, width: 100%, above: 1.1em, below: 1.3em, {
  let label = caption([Figure #item.number], item)
  if apa { block(below: 0.6em, label) }
  align(center, image(bytes(sys.inputs.at("figure-" + item.name)), alt: item.alt, width: width))
  block(above: 0.6em, if apa { note(item.caption) } else { label })
})

// A figure that would leave a third of a page blank goes to the next, and the text after it fills the gap.
// One that opens a section stays with its heading, and one before another figure keeps its turn.
#let show-figure(item, stays) = {
  let anchor = label("figure-" + item.name)
  if not stays { block(spacing: 0pt, [#metadata(none)#anchor]) }
  context {
    let height = measure(image(bytes(sys.inputs.at("figure-" + item.name)), width: text-width)).height
    let body = figure-at(item, calc.min(1, paper.tallest * 1pt / height) * text-width)
    let left = if stays { 0pt } else { 297mm - margin - locate(anchor).position().y - 15pt }
    if 80mm < left and left < measure(body, width: text-width).height { place(top, float: true, body) } else { body }
  }
}

#let show-paragraph(item, sticky) = {
  let body = spans(item.text)
  if item.role == "note" { note(item.text) }
  else if item.role == "verdict" {
    block(stroke: (left: 2pt), inset: (left: 11pt, y: 3pt), outset: (left: -1pt), text(size: 12pt, body))
  } else { block(sticky: sticky, par(body)) }
}

#let show-block(item, previous, next) = {
  let kind = item.kind
  if kind == "Paragraph" { show-paragraph(item, next in ("Equation", "Bullets", "Command")) }
  else if kind == "Heading" { heading(level: 2, words(item.text)) }
  else if kind == "Bullets" { list(..item.items.map(spans)) }
  else if kind == "Command" { block(width: 100%, fill: rgb("f5f5f3"), inset: 7pt, mono(item.text)) }
  else if kind == "Equation" { equation(item.pieces) }
  else if kind == "ReportTable" { show-table(item) }
  else if kind == "Figure" { show-figure(item, previous == "Heading" or next == "Figure") }
}

// The document

#set document(title: report.title, author: if report.author == none { () } else { report.author }, date: none)
#set page(paper: "a4", margin: (x: (210mm - text-width) / 2, y: margin), numbering: "1")
#set text(font: serif, size: body-size, fill: rgb("1a1a1a"), lang: "en", hyphenate: false, number-width: "tabular")
#set par(leading: 0.6em, spacing: 1.05em)
#show regex(sys.inputs.unbroken): box
#set list(indent: 0.4em, spacing: 0.75em)
#show heading.where(level: 1): it => block(above: 1.8 * body-size, below: body-size, sticky: true, text(size: 13.5pt, it.body))
#show heading.where(level: 2): it => block(above: 14pt, below: 7pt, sticky: true, text(size: 11pt, it.body))

#block(width: 100%, stroke: (bottom: 0.6pt), inset: (bottom: 9pt), {
  set par(spacing: 10pt, leading: 0.4em)
  par(text(size: 22pt, words(report.title)))
  if report.author != none { par(words(report.author)) }
  par(text(size: 9.5pt, fill: muted, words(report.subtitle)))
})

#for (place, section) in report.sections.enumerate() {
  if place > 0 { heading(level: 1, section.title) }
  let kinds = ("Heading", ..section.blocks.map(item => item.kind), none)
  for (index, item) in section.blocks.enumerate() { show-block(item, kinds.at(index), kinds.at(index + 2)) }
}
