"""Generates the OpenAPI schemas from the request, option and result types."""

from dataclasses import fields
from typing import Any

import msgspec

from phrasewalk.fields import OptionField, strip_optional
from phrasewalk.serialization import Json, JsonSerializable

_REF_TEMPLATE = "#/components/schemas/{name}"


class SchemaRegistry:
    """Collects the named schemas that generated schemas refer to."""

    def __init__(self, languages: list[str]) -> None:
        self.components: dict[str, Json] = {}
        description = "The code of a loaded language. A tag such as en-US is read as its language."
        schema = {"type": "string", "description": description}
        enum = {"enum": languages} if languages else {}
        self._language_ref = self.add_component("Language", schema | enum)

    def add_component(self, name: str, schema: Json) -> Json:
        """Register `schema` as `name`, and return a reference to it."""
        self.components[name] = schema
        return {"$ref": _REF_TEMPLATE.format(name=name)}

    def add_type(self, annotation: Any) -> Json:
        """Return the schema of `annotation`, and register the classes that it contains."""
        [schema], components = msgspec.json.schema_components(
            [annotation], ref_template=_REF_TEMPLATE
        )
        result_types = {cls.__name__: cls for cls in JsonSerializable.__subclasses__()}
        for name, component in components.items():
            if name not in self.components:
                self.components[name] = component
                component["additionalProperties"] = False
                if name in result_types:
                    component |= self._build_result_properties(result_types[name])
        return schema

    def add_option(self, option: OptionField) -> Json:
        if option.name == "lang":
            return self._language_ref | {"description": option.description}
        schema = self.add_type(option.annotation) | ({"type": "string"} if option.choices else {})
        return schema if option.default is None else schema | {"default": option.default}

    def _build_result_properties(self, result_type: type[JsonSerializable]) -> Json:
        """Match `to_json`: a field is required unless it is omitted, and then it is never null."""
        properties, required = {}, []
        for field in fields(result_type):
            annotation = field.metadata.get("json_type", field.type)
            if field.metadata.get("omit_default"):
                annotation = strip_optional(annotation)
            else:
                required.append(field.name)
            properties[field.name] = self.add_type(annotation)
        return {"properties": properties, "required": required}
