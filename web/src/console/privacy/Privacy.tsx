import { Group, TextInput } from "@mantine/core";
import { useState } from "react";
import { ErasePersonalDataDocument, PersonalDataDocument } from "../generated";
import { ActionButton, commonLabels, joinParts, Page, Panel, t, TwoColumns } from "../kit";
import { confirmErasure, confirmExport } from "./actions";

export default function Privacy() {
  const [email, setEmail] = useState("");
  const [memberId, setMemberId] = useState("");
  const person = { email: email.trim() || null, memberId: memberId || null };
  const disabled = !person.email && !person.memberId;

  return (
    <Page
      title={t("Privacy", "隐私")}
      description={t(
        "When somebody asks for their data, or to be forgotten.",
        "有人索取或要求删除个人数据时，在这里处理。",
      )}
    >
      <Panel
        title={t("Who is asking?", "是谁提出的请求？")}
        description={t(
          "Give either, or both if they are the same person. For somebody with neither, use the menu on their row of an activity.",
          "至少填写一项。两项都没有的人，请在活动名单中通过其所在行的菜单处理。",
        )}
      >
        <TwoColumns>
          <TextInput
            type="email"
            label={commonLabels.email}
            description={t("Finds them in the directory and in every activity.", "在通讯录和所有活动名单中查找。")}
            value={email}
            onChange={(event) => setEmail(event.currentTarget.value)}
          />
          <TextInput
            label={t("Member id", "会员 ID")}
            description={t("Finds their check-ins, points and entries.", "查找其签到、积分和参与记录。")}
            value={memberId}
            onChange={(event) => setMemberId(event.currentTarget.value)}
          />
        </TwoColumns>
        <Group justify="end" gap="xs">
          <ActionButton
            label={t("Export their data", "导出个人数据")}
            disabled={disabled}
            requires={PersonalDataDocument}
            run={() => confirmExport(joinParts(email, memberId), person)}
          />
          <ActionButton
            label={t("Erase their data", "抹除个人数据")}
            disabled={disabled}
            danger
            variant="outline"
            requires={ErasePersonalDataDocument}
            run={() => confirmErasure(joinParts(email, memberId), person)}
          />
        </Group>
      </Panel>
    </Page>
  );
}
