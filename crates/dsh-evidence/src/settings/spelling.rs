//! Matches what people type (`Check-Timeout`, `"Escalate"`) to the names in a type's schema.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;
use toml_edit::{Item, TableLike};

fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

fn same_word(a: &str, b: &str) -> bool {
    let letters = |word: &str| word.replace(['-', '_'], "").to_lowercase();
    letters(a) == letters(b)
}

/// The schema and all its alternatives, as an `Option` or an enum has them.
fn forms(schema: &Value) -> Vec<&Value> {
    let lists = ["anyOf", "oneOf", "allOf"]
        .into_iter()
        .filter_map(|key| schema[key].as_array());
    std::iter::once(schema)
        .chain(lists.flatten().flat_map(forms))
        .collect()
}

/// The proper name and the schema of a table's member. Keys of a map stay as typed.
fn member<'a>(schema: &'a Value, typed: &str) -> Option<(String, &'a Value)> {
    forms(schema).into_iter().find_map(|form| {
        let mut fields = form["properties"].as_object().into_iter().flatten();
        let field = fields.find(|(name, _)| same_word(name, typed));
        let mapped = Some(&form["additionalProperties"])
            .filter(|entry| entry.is_object() || **entry == true);
        field
            .map(|(name, field)| (name.clone(), field))
            .or(mapped.map(|entry| (typed.to_owned(), entry)))
    })
}

fn descend<'a>(mut schema: &'a Value, path: &[String]) -> Option<(Vec<String>, &'a Value)> {
    let mut names = Vec::new();
    for typed in path {
        let (name, inner) = member(schema, typed)?;
        names.push(name);
        schema = inner;
    }
    Some((names, schema))
}

/// The proper spelling of a dotted key, if `T` has such a setting.
pub(super) fn of_path<T: JsonSchema>(path: &[String]) -> Option<Vec<String>> {
    descend(&schema_of::<T>(), path).map(|(names, _)| names)
}

/// The JSON types that the setting takes.
pub(super) fn types_at<T: JsonSchema>(path: &[String]) -> Vec<String> {
    let root = schema_of::<T>();
    let schema = descend(&root, path).map_or(&Value::Null, |(_, schema)| schema);
    words(schema, &["type"]).map(str::to_owned).collect()
}

/// The least whole number that the setting takes, if it has one.
pub(super) fn minimum_at<T: JsonSchema>(path: &[String]) -> Option<i64> {
    let root = schema_of::<T>();
    let (_, schema) = descend(&root, path)?;
    let mut forms = forms(schema).into_iter();
    // A type with a whole range names it in its own refusal.
    let open_ended = forms.find(|form| form["minimum"].is_i64() && form["maximum"].is_null())?;
    open_ended["minimum"].as_i64()
}

fn words<'a>(schema: &'a Value, keys: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let values = forms(schema)
        .into_iter()
        .flat_map(|form| keys.iter().map(|key| &form[key]));
    let listed = values.flat_map(|value| {
        value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice)
    });
    listed.filter_map(Value::as_str)
}

/// Respells the keys and enum values of a whole document.
pub(super) fn correct<T: JsonSchema>(document: &mut Item) {
    correct_item(document, &schema_of::<T>());
}

fn correct_item(item: &mut Item, schema: &Value) {
    let element = forms(schema)
        .into_iter()
        .find_map(|form| form.get("items"))
        .unwrap_or(&Value::Null);
    if let Some(table) = item.as_table_like_mut() {
        correct_table(table, schema);
    } else if let Some(tables) = item.as_array_of_tables_mut() {
        tables
            .iter_mut()
            .for_each(|table| correct_table(table, element));
    } else if let Some(list) = item.as_array_mut() {
        let tables = list
            .iter_mut()
            .filter_map(|value| value.as_inline_table_mut());
        tables.for_each(|table| correct_table(table, element));
    } else if let Some(typed) = item.as_str() {
        let proper = words(schema, &["enum", "const"]).find(|word| same_word(word, typed));
        if let Some(proper) = proper.filter(|proper| *proper != typed) {
            *item = toml_edit::value(proper);
        }
    }
}

fn correct_table(table: &mut dyn TableLike, schema: &Value) {
    let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for typed in keys {
        let Some((name, inner)) = member(schema, &typed) else {
            continue;
        };
        // Two spellings of one key are ambiguous: the odd one stays, and is refused by name.
        if !table.contains_key(&name)
            && let Some(comments) = table.key(&typed).map(|key| key.leaf_decor().clone())
            && let Some(item) = table.remove(&typed)
        {
            table.insert(&name, item);
            if let Some(mut key) = table.key_mut(&name) {
                *key.leaf_decor_mut() = comments;
            }
        }
        if let Some(item) = table.get_mut(&name) {
            correct_item(item, inner);
        }
    }
}
