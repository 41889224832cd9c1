{% macro category(path) %}
<question type="category"><category><text>{{ path }}</text></category></question>
{% endmacro %}

{% macro html(text, figures) %}
<text>{{ text }}</text>
{% for name, content in figures.items() %}
<file name="{{ name }}" path="/" encoding="base64">{{ content|safe }}</file>
{% endfor %}
{% endmacro %}

{% macro question(name, text, text_figures, feedback, feedback_figures) %}
<question type="cloze">
<name><text>{{ name }}</text></name>
<questiontext format="html">{{ html(text, text_figures) }}</questiontext>
<generalfeedback format="html">{{ html(feedback, feedback_figures) }}</generalfeedback>
</question>
{% endmacro %}
