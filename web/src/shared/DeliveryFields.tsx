import { Textarea, TextInput } from "@mantine/core";
import { selectCatalog } from "./i18n";

const t = selectCatalog(
  {
    recipient: "Recipient",
    phone: "Phone",
    address: "Address",
    addressHint: "Leave the address empty to collect it in person.",
    note: "Note, such as a size",
  },
  {
    recipient: "收件人",
    phone: "电话",
    address: "地址",
    addressHint: "现场领取可不填地址。",
    note: "备注（如尺码）",
  },
);

/** Returns the DeliveryInput of a form that contains DeliveryFields. */
export const readDelivery = (getField: (name: string) => string) => ({
  recipient: getField("recipient"),
  phone: getField("phone"),
  address: getField("address"),
  note: getField("note"),
});

interface DeliveryFieldsProps {
  savedDelivery: ReturnType<typeof readDelivery> | null;
  defaultRecipient?: string;
}

/** The inputs of the delivery details of goods. */
export function DeliveryFields({ savedDelivery, defaultRecipient }: DeliveryFieldsProps) {
  return (
    <>
      <TextInput
        name="recipient"
        label={t.recipient}
        defaultValue={savedDelivery?.recipient ?? defaultRecipient}
        autoComplete="name"
        size="md"
      />
      <TextInput
        name="phone"
        type="tel"
        label={t.phone}
        defaultValue={savedDelivery?.phone}
        autoComplete="tel"
        size="md"
      />
      <Textarea
        name="address"
        label={t.address}
        description={t.addressHint}
        defaultValue={savedDelivery?.address}
        autoComplete="street-address"
        size="md"
      />
      <TextInput name="note" label={t.note} defaultValue={savedDelivery?.note} size="md" />
    </>
  );
}
