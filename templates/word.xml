{% from "word-text.xml" import maths, paragraph, caption %}
{% from "word-table.xml" import table %}
{% set apa = document.style == "apa" %}

{% macro figure(block, tallest) %}
{% set image, number = picture(block, tallest), outline.number_of(document, block) %}
{% if apa %}{{ caption("Figure", number, block, "Caption", apa) }}{% endif %}
<w:p><w:pPr><w:pStyle w:val="Picture"/></w:pPr><w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">
<wp:extent cx="{{ image.width }}" cy="{{ image.height }}"/>
<wp:docPr id="{{ number }}" name="Figure {{ number }}" descr="{{ block.alt }}"/>
<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>
<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic>
<pic:nvPicPr><pic:cNvPr id="0" name="{{ block.name }}.png"/><pic:cNvPicPr/></pic:nvPicPr>
<pic:blipFill><a:blip r:embed="{{ image.link }}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="{{ image.width }}" cy="{{ image.height }}"/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr>
</pic:pic></a:graphicData></a:graphic>
</wp:inline></w:drawing></w:r></w:p>
{{ paragraph("Note", block.caption) if apa else caption("Figure", number, block, "Caption", apa) }}
{% endmacro %}

{% macro equation(block) %}
{% for line in formulas.lines(formulas.pieces(block), paper.TEXT_WIDTH / 12) %}
<w:p><w:pPr><w:pStyle w:val="Equation"/>{% if not loop.last %}<w:keepNext/>{% endif %}{% if not loop.first %}<w:ind w:left="640"/>{% endif %}</w:pPr>
<m:oMathPara><m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr><m:oMath>{{ maths(line, not loop.first) }}</m:oMath></m:oMathPara>
</w:p>
{% endfor %}
{% endmacro %}

{% set keep_with_next %}<w:keepNext/>{% endset %}
<w:body
  xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"
  xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
  xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
  xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture">
{{ paragraph("Title", document.title) }}
{% if document.author %}{{ paragraph("Normal", document.author) }}{% endif %}
{{ paragraph("Subtitle", document.subtitle) }}
{% for section in outline.on_paper(document).sections %}
{% set tallest = paper.TALLEST_FIRST_FIGURE if loop.first else paper.TALLEST_FIGURE %}
{% if not loop.first %}{{ paragraph("Heading1", section.title) }}{% endif %}
{% for block in section.blocks %}
{% set kind = block | kind %}
{% if kind == "Paragraph" %}
{% set leads = not loop.last and loop.nextitem | kind in ("Equation", "Bullets", "Command") %}
{{ paragraph("Normal" if block.role == "body" else block.role | capitalize, block.text, keep_with_next if leads else "") }}
{% elif kind == "Heading" %}{{ paragraph("Heading2", block.text) }}
{% elif kind == "Bullets" %}{% for item in block.items %}{{ paragraph("ListBullet", item) }}{% endfor %}
{% elif kind == "Command" %}{{ paragraph("Command", block.text) }}
{% elif kind == "Equation" %}{{ equation(block) }}
{% elif kind == "ReportTable" %}{{ table(block, outline.number_of(document, block), apa) }}
{% elif kind == "Figure" %}{{ figure(block, tallest) }}
{% endif %}
{% endfor %}
{% endfor %}
</w:body>
