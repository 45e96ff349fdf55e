import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { MultiSelect, Select, type MultiSelectProps, type SelectProps } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";
import { getErrorMessage } from "../../shared/errors";
import { useUncachedQuery } from "./api";
import { joinParts, t } from "./text";

interface Choice {
  id: string;
  name: string;
  detail?: string | null;
}

interface ChoicesResult {
  /** A string is used as both id and name. */
  choices: { nodes: Choice[] } | string[];
}

interface ChoiceQueryProps<Variables> {
  /** Must take `$search`, and alias its connection or list as `choices`. */
  query: TypedDocumentNode<ChoicesResult | { activity: ChoicesResult | null }, Variables>;
  variables?: Omit<NoInfer<Variables>, "search">;
}

const textToChoice = (text: string): Choice => ({ id: text, name: text });

/** Returns the props of a select with server-side search. The selected choices always remain among the options. */
function useChoices<Variables extends OperationVariables>(
  { query, variables }: ChoiceQueryProps<Variables>,
  searchText: string,
  selected: Choice[],
) {
  const [search] = useDebouncedValue(searchText.trim(), 200);
  const { data, error } = useUncachedQuery(
    query as TypedDocumentNode<ChoicesResult | { activity: ChoicesResult | null }>,
    {
      ...variables,
      search,
    },
  );
  const choices = (data && ("choices" in data ? data : data.activity))?.choices ?? [];
  const searchResults = Array.isArray(choices) ? choices.map(textToChoice) : choices.nodes;
  const allChoices = [
    ...searchResults,
    ...selected.filter(({ id }) => !searchResults.some((choice) => choice.id === id)),
  ];
  return {
    findChoices: (ids: (string | null)[]) => allChoices.filter(({ id }) => ids.includes(id)),
    selectProps: {
      searchable: true,
      data: allChoices.map(({ id, name, detail }) => ({ value: id, label: joinParts(name, detail) })),
      // Disables client-side filtering, because the server also matches fields that the labels omit.
      filter: (({ options }) => options) satisfies SelectProps["filter"],
      placeholder: t("Type to search", "输入以搜索"),
      nothingFoundMessage: error ? getErrorMessage(error) : t("Nothing matches.", "没有符合条件的结果。"),
    },
  };
}

/** Selects one ID from a list that the server searches. */
export function Picker<Variables extends OperationVariables>({
  query,
  variables,
  current,
  onChange,
  ...inputProps
}: ChoiceQueryProps<Variables> & SelectProps & { current?: Choice }) {
  const [searchText, setSearchText] = useState("");
  const [picked, setPicked] = useState<Choice[]>([]);
  const selected = current && !picked.some(({ id }) => id === current.id) ? [current, ...picked] : picked;
  const showsSelectedLabel = selected.some(({ name, detail }) => joinParts(name, detail) === searchText);
  const { findChoices, selectProps } = useChoices({ query, variables }, showsSelectedLabel ? "" : searchText, selected);
  return (
    <Select
      {...selectProps}
      {...inputProps}
      allowDeselect={false}
      onSearchChange={setSearchText}
      onChange={(id, option) => {
        setPicked(findChoices([id]));
        onChange?.(id, option);
      }}
    />
  );
}

/** Selects several IDs from a list that the server searches. */
export function MultiPicker<Variables extends OperationVariables>({
  query,
  variables,
  onChange,
  required,
  ...inputProps
}: ChoiceQueryProps<Variables> & MultiSelectProps) {
  const [searchText, setSearchText] = useState("");
  const [selected, setSelected] = useState(inputProps.value?.map(textToChoice) ?? []);
  const { findChoices, selectProps } = useChoices({ query, variables }, searchText, selected);
  return (
    <MultiSelect
      {...selectProps}
      {...inputProps}
      withAsterisk={required}
      hidePickedOptions
      onSearchChange={setSearchText}
      onChange={(ids) => {
        setSelected(findChoices(ids));
        onChange?.(ids);
      }}
    />
  );
}
