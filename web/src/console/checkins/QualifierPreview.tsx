import { useQuery } from "@apollo/client/react";
import { Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { formatCount, formatNumber } from "../../shared/i18n";
import { ImmediateQualifiersDocument, type ImmediateQualifiersQueryVariables as Terms } from "../generated";
import { t } from "../kit";

/** Shows how many members already meet terms. It is blank while it loads, and if terms are invalid. */
export function QualifierPreview(terms: Terms) {
  // Compared as JSON, because each render creates a new object.
  const termsJson = JSON.stringify(terms);
  const [debouncedJson] = useDebouncedValue(termsJson, 300);
  const { data } = useQuery(ImmediateQualifiersDocument, {
    variables: JSON.parse(debouncedJson) as Terms,
    fetchPolicy: "no-cache",
  });
  const count = debouncedJson === termsJson ? data?.immediateQualifierCount : undefined;
  return (
    <Text role="status" size="sm" fw={600} mih="1lh">
      {count !== undefined &&
        t(
          `${formatCount(count, "member")} will get the gift at once, for days already signed.`,
          `${formatNumber(count)} 位会员凭已有的签到记录将立即获得奖励。`,
        )}
    </Text>
  );
}
