"""What the language switch needs in a template."""

from django import template

from murlan_site.languages import return_fields

register = template.Library()
register.simple_tag(return_fields)
