{# 1: bullets. 2: numbered lists. 3: sections. #}
{% set lists = [("bullet", "•", "ListBullet"), ("decimal", "%1.", "ListNumber"), ("decimal", "%1", "Heading1")] %}
<w:numbering xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
{% for format, label, style in lists %}
<w:abstractNum w:abstractNumId="{{ loop.index }}"><w:lvl w:ilvl="0">
  <w:start w:val="1"/><w:numFmt w:val="{{ format }}"/><w:pStyle w:val="{{ style }}"/><w:lvlText w:val="{{ label }}"/>
  <w:pPr><w:ind w:left="400" w:hanging="{{ 400 if loop.last else 300 }}"/></w:pPr>
  {% if loop.last %}<w:rPr><w:b w:val="0"/><w:color w:val="767676"/></w:rPr>{% endif %}
</w:lvl></w:abstractNum>
{% endfor %}
{% for _ in lists %}
<w:num w:numId="{{ loop.index }}"><w:abstractNumId w:val="{{ loop.index }}"/></w:num>
{% endfor %}
</w:numbering>
