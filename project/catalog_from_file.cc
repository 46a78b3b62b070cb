#include "project/catalog_from_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "fuzzers/case/value_types.h"
#include "fuzzers/case/words.h"
#include "project/catalog_from_api.h"

namespace bridgefuzz {
namespace {

bool IsLeftOut(const Entry& entry) { return entry.value == false; }

// Gives a parameter the kinds of argument that `entry` lists.
void ReadArgument(const Entry& entry, const Catalog& catalog, Parameter& parameter) {
  std::string text = entry.Text();
  std::erase(text, ' ');
  parameter.forms = {};
  parameter.instance_of.clear();
  parameter.holds_objects = true;
  bool takes_any_object = false;
  for (const auto part : std::views::split(text, '|')) {
    const std::string word(part.begin(), part.end());
    const auto cls = std::ranges::find(catalog.classes, word, &ProjectClass::name);
    if (cls != catalog.classes.end()) {
      parameter.instance_of.push_back(static_cast<int32_t>(cls - catalog.classes.begin()));
      parameter.forms.Add(Form::kObject);
    } else if (const auto form = FindWord<Form>(word, kFormNames); form && !word.empty()) {
      takes_any_object |= form == Form::kObject;
      parameter.forms.Add(*form);
    } else {
      std::vector<std::string_view> known(kFormNames.begin() + 1, kFormNames.end());
      for (const ProjectClass& other : catalog.classes) known.push_back(other.name);
      entry.Refuse(Quote(word) + " is no kind of argument, and no class of the project" +
                   Suggest(word, known));
    }
  }
  if (parameter.forms.empty()) entry.Refuse("it is empty");
  if (takes_any_object && !parameter.instance_of.empty()) entry.Refuse("give `object` or classes");
  if (parameter.forms.Has(Form::kValue) && parameter.value_type.empty())
    entry.Refuse("a `value` needs a header that gives the parameter a class of Foundation's");
}

void ReadRoutine(const Entry& entry, const Catalog& catalog, Routine& routine) {
  if (entry["raises"].given())
    routine.raises = entry["raises"].Flag() ? Raising::kHarmless : Raising::kFinding;
  const std::vector<Entry> arguments = entry["arguments"].Members();
  if (entry["arguments"].given()) routine.parameters.resize(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i)
    ReadArgument(arguments[i], catalog, routine.parameters[i]);
  if (const Entry keeps = entry["keeps"]; keeps.given()) {
    routine.keeps = keeps.value.is_string() ? Keeping::kUnretained
                                            : (keeps.Flag() ? Keeping::kYes : Keeping::kNo);
    for (Parameter& parameter : routine.parameters) parameter.may_be_kept = true;
  }
}

// The list that has the method, or else the one for which its name is meant.
std::vector<Routine>& ListFor(std::string_view key, ProjectClass& cls) {
  if (!key.starts_with('+')) {
    const bool initializes =
        std::ranges::any_of(
            cls.makers,
            [key](const Routine& maker) { return maker.is_initializer && maker.name == key; }) ||
        (key.starts_with("initWith") && std::ranges::count(cls.methods, key, &Routine::name) == 0);
    return initializes ? cls.makers : cls.methods;
  }
  const bool makes = std::ranges::any_of(cls.makers, [key](const Routine& maker) {
    return !maker.is_initializer && maker.name == key.substr(1);
  });
  return makes ? cls.makers : cls.class_methods;
}

// With `is_inherited` the entry is an ancestor's, and changes only what the class has.
void ReadMethod(const Entry& entry, int32_t index, bool is_inherited, Project& project) {
  ProjectClass& cls = project.catalog.classes[index];
  if (entry.key == "init") {
    if (!IsLeftOut(entry) && !entry.value.empty()) entry.Refuse("give {} or false");
    if (!is_inherited) cls.has_plain_init = !IsLeftOut(entry);
    return;
  }
  const bool of_class = entry.key.starts_with('+');
  const std::string selector = entry.key.substr(of_class ? 1 : 0);
  const std::string title = MethodTitle(of_class, cls.name, selector);
  std::vector<Routine>& list = ListFor(entry.key, cls);
  auto routine = std::ranges::find(list, selector, &Routine::name);
  if (is_inherited && routine == list.end()) return;
  const bool is_omitted = std::erase_if(project.omissions, [&title](const LeftOut& omission) {
                            return omission.name == title;
                          }) > 0;
  if (IsLeftOut(entry)) {
    if (routine != list.end()) {
      list.erase(routine);
    } else if (cls.is_declared && !is_omitted) {
      entry.Refuse("the headers declare no such method");
    }
    return project.omissions.push_back({title, std::string(kLeftOutByFile)});
  }

  const size_t colons = std::ranges::count(selector, ':');
  if (routine == list.end()) {
    if (colons > 0 && !entry["keeps"].given())
      entry.Refuse("'keeps' is missing: say whether the method holds on to its arguments");
    const bool initializes = &list == &cls.makers;
    list.push_back({.name = selector,
                    .result = initializes ? std::optional(index) : std::nullopt,
                    .title = title,
                    .is_initializer = initializes});
    routine = list.end() - 1;
  }
  if (entry["arguments"].given() && entry["arguments"].value.size() != colons)
    entry["arguments"].Refuse(fmt::format("the selector takes {}", colons));
  ReadRoutine(entry, project.catalog, *routine);
}

void ReadClass(const Entry& entry, int32_t index, Project& project) {
  ProjectClass* const cls = &project.catalog.classes[index];
  const bool is_inherited = entry.key != cls->name;
  cls->main_thread_only = entry["mainThreadOnly"].Flag(cls->main_thread_only);
  cls->extendable = entry["extendable"].Flag(cls->extendable);
  cls->thread_safe = entry["threadSafe"].Flag(cls->thread_safe && !cls->main_thread_only);
  if (entry["setup"].given()) cls->setup = entry["setup"].Texts();
  if (cls->thread_safe && cls->main_thread_only)
    entry.Refuse("a class cannot be both 'threadSafe' and 'mainThreadOnly'");
  for (const Entry& method : entry["methods"].Members())
    ReadMethod(method, index, is_inherited, project);
}

// False if the parameter takes no value of that kind.
bool GiveValues(const Entry& entry, Parameter& parameter) {
  if (entry.value[0].is_string()) {
    const bool has_text =
        parameter.value_type.starts_with("NSURL") || parameter.value_type == kArrayOfStrings;
    if (!parameter.forms.Has(Form::kString) && !has_text) return false;
    parameter.strings = entry.Texts();
  } else {
    if (!parameter.forms.Has(Form::kNumber)) return false;
    parameter.numbers = entry.value.get<std::vector<int32_t>>();
  }
  return true;
}

void ReadValues(const Entry& entry, Catalog& catalog) {
  const auto is_text = [](const OrderedJson& value) { return value.is_string(); };
  if (std::ranges::any_of(entry.value, is_text) != std::ranges::all_of(entry.value, is_text))
    entry.Refuse("give only strings, or only numbers");
  std::vector<std::string_view> names;
  bool given = false;
  for (ProjectClass& cls : catalog.classes) {
    for (std::vector<Routine>* list : {&cls.methods, &cls.makers, &cls.class_methods}) {
      for (Routine& routine : *list) {
        for (Parameter& parameter : routine.parameters) {
          if (parameter.name == entry.key) given |= GiveValues(entry, parameter);
          if (parameter.name != entry.key) names.push_back(parameter.name);
        }
      }
    }
  }
  if (given) return;
  entry.Refuse("no method of the headers has a parameter of this name that takes such values" +
               Suggest(entry.key, names));
}

}  // namespace

void ReadClasses(const Entry& root, Project& project) {
  std::vector<std::string> listed;
  std::vector<std::string> left_out;
  for (const Entry& entry : root["classes"].Members()) {
    if (IsCaseWord(entry.key)) entry.Refuse("that name is a word of the case format");
    if (IsLeftOut(entry) &&
        std::ranges::count(project.api.classes, entry.key, &api::Interface::name) == 0) {
      entry.Refuse("the headers declare no such class");
    }
    (IsLeftOut(entry) ? left_out : listed).push_back(entry.key);
  }
  for (const api::Failure& failure : project.api.failures)
    project.omissions.push_back({failure.header, "the header does not compile"});
  project.catalog = CatalogOf(project.api, listed, left_out, project.omissions);
  for (int32_t index = 0; index < std::ssize(project.catalog.classes); ++index) {
    std::vector<std::string> lineage = {project.catalog.classes[index].name};
    const auto declared = std::ranges::find(project.api.classes, lineage[0], &api::Interface::name);
    if (declared != project.api.classes.end())
      lineage.insert(lineage.end(), declared->ancestors.begin(), declared->ancestors.end());
    for (const std::string& name : lineage | std::views::reverse) {
      const Entry entry = root["classes"][name];
      if (entry.value.is_object()) ReadClass(entry, index, project);
    }
  }
  for (const Entry& entry : root["values"].Members()) ReadValues(entry, project.catalog);
}

Routine ReadScript(const Entry& entry, const Catalog& catalog) {
  Routine script = {.name = entry.key, .title = entry.key};
  ReadRoutine(entry, catalog, script);
  if (script.keeps == Keeping::kYes &&
      (script.parameters.empty() || script.parameters[0].forms != FormSet{Form::kObject})) {
    entry["keeps"].Refuse("the first argument does the keeping, so it must be an object");
  }
  return script;
}

}  // namespace bridgefuzz
