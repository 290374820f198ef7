{% from "word-text.xml" import text, maths, caption %}
{% from "word-table.xml" import table %}
{% macro paragraph(style, content, properties="") %}
<w:p><w:pPr><w:pStyle w:val="{{ style }}"/>{{ properties }}</w:pPr>{{ text(content) }}</w:p>
{% endmacro %}

{% macro figure(block) %}
{% set image, number = picture(block), outline.number_of(document, block) %}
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
<w:p><w:pPr><w:pStyle w:val="Caption"/></w:pPr>{{ caption("Figure", number, block) }}</w:p>
{% endmacro %}

{% macro equation(block) %}
{% for line in formulas.lines(formulas.pieces(block), paper.TEXT_WIDTH / 10.8) %}
<w:p><w:pPr><w:pStyle w:val="Equation"/>{% if not loop.last %}<w:keepNext/>{% endif %}{% if not loop.first %}<w:ind w:left="640"/>{% endif %}</w:pPr>
<m:oMathPara><m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr><m:oMath>{{ maths(line, not loop.first) }}</m:oMath></m:oMathPara>
</w:p>
{% endfor %}
{% endmacro %}

{% set keep_with_next %}<w:keepNext/>{% endset %}
{% set ruled %}<w:pBdr><w:bottom w:val="single" w:sz="6" w:space="8" w:color="000000"/></w:pBdr>{% endset %}
<w:body
  xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"
  xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
  xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
  xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture">
{{ paragraph("Title", document.title) }}
{{ paragraph("Subtitle", document.subtitle, "" if document.author else ruled) }}
{% if document.author %}{{ paragraph("Normal", document.author, ruled) }}{% endif %}
{% for section in outline.on_paper(document).sections %}
{{ paragraph("Heading1", section.title) }}
{% for block in section.blocks %}
{% set kind = block | kind %}
{% if kind == "Paragraph" %}
{% set leads = not loop.last and loop.nextitem | kind in ("Equation", "Bullets", "Command") %}
{{ paragraph("Normal" if block.role == "body" else block.role | capitalize, block.text, keep_with_next if leads else "") }}
{% elif kind == "Heading" %}{{ paragraph("Heading2", block.text) }}
{% elif kind == "Bullets" and block.numbered %}
{% set numbering %}<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{{ new_list() }}"/></w:numPr>{% endset %}
{% for item in block.items %}{{ paragraph("ListNumber", item, numbering) }}{% endfor %}
{% elif kind == "Bullets" %}{% for item in block.items %}{{ paragraph("ListBullet", item) }}{% endfor %}
{% elif kind == "Command" %}{{ paragraph("Command", block.text) }}
{% elif kind == "Equation" %}{{ equation(block) }}
{% elif kind == "Table" %}{{ table(block, outline.number_of(document, block)) }}
{% elif kind == "Figure" %}{{ figure(block) }}
{% endif %}
{% endfor %}
{% endfor %}
</w:body>
