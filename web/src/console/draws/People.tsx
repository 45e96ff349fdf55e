import { Group, TextInput } from "@mantine/core";
import { useState } from "react";
import {
  CreatePersonDocument,
  DeletePersonDocument,
  PeopleDocument,
  UpdatePersonDocument,
  type PersonFragment,
} from "../generated";
import {
  commonLabels,
  mutateAndRefetch,
  openConfirmation,
  openForm,
  Page,
  PagedTable,
  Panel,
  SearchInput,
  t,
} from "../kit";
import { createPrivacyActions } from "../privacy/actions";

const newPersonLabel = t("New person", "新建联系人");

export default function People() {
  const [search, setSearch] = useState("");
  return (
    <Page
      title={t("People", "通讯录")}
      description={t(
        "A directory to pick from for any activity. They need no account.",
        "可添加到任何活动的人员，无需账号。",
      )}
      actions={[{ label: newPersonLabel, requires: CreatePersonDocument, run: () => openPersonForm() }]}
    >
      <Panel>
        <Group>
          <SearchInput label={t("Search by name, email or phone", "按姓名、邮箱或电话搜索")} onChange={setSearch} />
        </Group>
        <PagedTable
          query={PeopleDocument}
          variables={{ search }}
          selectConnection={(data) => data.people}
          isFiltered={!!search}
          emptyText={t(
            "Nobody yet. Add those who take part again and again. For a single event, upload a roster to its activity instead.",
            "还没有联系人。可添加经常参加活动的人；一次性的活动直接在活动中上传名单即可。",
          )}
          columns={[
            [commonLabels.personName, (person) => person.name],
            [commonLabels.email, (person) => person.email],
            [commonLabels.phone, (person) => person.phone],
          ]}
          actions={(person) => [
            { label: commonLabels.edit, requires: UpdatePersonDocument, run: () => openPersonForm(person) },
            { label: commonLabels.delete, requires: DeletePersonDocument, run: () => confirmDelete(person) },
            ...createPrivacyActions(person.name, { personId: person.id }),
          ]}
        />
      </Panel>
    </Page>
  );
}

function openPersonForm(person?: PersonFragment) {
  openForm({
    title: person?.name ?? newPersonLabel,
    initialValues: { name: person?.name ?? "", email: person?.email ?? "", phone: person?.phone ?? "" },
    renderFields: ({ getFieldProps }) => (
      <>
        <TextInput required data-autofocus {...getFieldProps("name", commonLabels.personName)} />
        <TextInput inputMode="email" {...getFieldProps("email", commonLabels.email)} />
        <TextInput type="tel" {...getFieldProps("phone", commonLabels.phone)} />
      </>
    ),
    onSubmit: (values, idempotencyKey, getChanges) =>
      person
        ? mutateAndRefetch(UpdatePersonDocument, { ...getChanges(), personId: person.id })
        : mutateAndRefetch(CreatePersonDocument, { ...values, idempotencyKey }),
  });
}

function confirmDelete({ id, name }: PersonFragment) {
  openConfirmation({
    title: t(`Delete ${name}?`, `删除 ${name}？`),
    text: t(
      "They leave the directory. Their entries and wins stay as they are.",
      "将从通讯录中删除，其参与和中奖记录保持不变。",
    ),
    submitLabel: commonLabels.delete,
    onSubmit: () => mutateAndRefetch(DeletePersonDocument, { personId: id }),
  });
}
