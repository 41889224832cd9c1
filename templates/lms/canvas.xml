{% macro manifest(ident, figures) %}
<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{{ ident }}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="{{ ident }}" type="imsqti_xmlv1p2"><file href="{{ ident }}/{{ ident }}.xml"/></resource>
{% for path in figures %}
<resource identifier="{{ ident }}_figure_{{ loop.index }}" type="webcontent" href="{{ path }}"><file href="{{ path }}"/></resource>
{% endfor %}
</resources>
</manifest>
{% endmacro %}

{% macro quiz_start(ident, title) %}
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ ident }}" title="{{ title }}">
<section ident="root_section">
{% endmacro %}

{% macro quiz_end() %}
</section>
</assessment>
</questestinterop>
{% endmacro %}

{% macro group_start(ident, title, points) %}
<section ident="{{ ident }}" title="{{ title }}">
<selection_ordering><selection>
<selection_number>1</selection_number>
<selection_extension><points_per_item>{{ points }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% endmacro %}

{# The caller writes the responses, and then the conditions that score them. #}
{% macro item(ident, title, type, points, text, feedback) %}
<item ident="{{ ident }}" title="{{ title }}">
<itemmetadata><qtimetadata>
<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{{ type }}</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ points }}</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
<presentation>
<material><mattext texttype="text/html">{{ text }}</mattext></material>
{{ caller("responses") }}
</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
{{ caller("conditions") }}
</resprocessing>
<itemfeedback ident="general_fb"><flow_mat><material><mattext texttype="text/html">{{ feedback }}</mattext></material></flow_mat></itemfeedback>
</item>
{% endmacro %}

{% macro number(ident, title, points, text, feedback, exact, least, most) %}
{% call(section) item(ident, title, "numerical_question", points, text, feedback) %}
{% if section == "responses" %}
<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
{% else %}
<respcondition continue="No">
<conditionvar><or>
<varequal respident="response1">{{ exact }}</varequal>
<and><vargte respident="response1">{{ least }}</vargte><varlte respident="response1">{{ most }}</varlte></and>
</or></conditionvar>
<setvar action="Set" varname="SCORE">100</setvar>
</respcondition>
{% endif %}
{% endcall %}
{% endmacro %}

{% macro blanks(ident, title, points, text, feedback, boxes) %}
{% call(section) item(ident, title, "fill_in_multiple_blanks_question", points, text, feedback) %}
{% for spellings in boxes %}
{% set k = loop.index %}
{% if section == "responses" %}
<response_lid ident="response_box{{ k }}"><material><mattext>box{{ k }}</mattext></material><render_choice>
{% for each in spellings %}
<response_label ident="{{ 100 * k + loop.index }}"><material><mattext texttype="text/plain">{{ each }}</mattext></material></response_label>
{% endfor %}
</render_choice></response_lid>
{% else %}
<respcondition><conditionvar><varequal respident="response_box{{ k }}">{{ 100 * k + 1 }}</varequal></conditionvar><setvar varname="SCORE" action="Add">{{ (100 / boxes|length)|round(2) }}</setvar></respcondition>
{% endif %}
{% endfor %}
{% endcall %}
{% endmacro %}
