import { Anchor, Button, ColorInput, Input, Paper, Stack, TextInput } from "@mantine/core";
import { PageBanner } from "../../shared/PageBanner";
import { withBasePath } from "../../shared/pageConfig";
import { BrandingDocument, PreviewPaletteDocument, UpdateBrandingDocument } from "../generated";
import {
  commonLabels,
  emptyToNull,
  Form,
  mutateAndRefetch,
  notifySuccess,
  Page,
  Panel,
  PictureInput,
  QueryFallback,
  shrinkPicture,
  t,
  TwoColumns,
  useUncachedQuery,
} from "../kit";

type Values = Record<"name" | "logoId" | "color", string>;

const toInput = ({ name, logoId, color }: Values) => ({
  name: emptyToNull(name.trim()),
  logoId: emptyToNull(logoId),
  color: emptyToNull(color.trim()),
});

/** Three times the size at which the header shows a logo, for dense screens. */
const maxLogoSize = { width: 480, height: 120 };

/** Every phone loads the logo, and some mail clients cannot show WebP. */
const shrinkLogo = (file: File) =>
  shrinkPicture(file, "image/png", ({ width, height }) =>
    Math.min(maxLogoSize.width / width, maxLogoSize.height / height),
  );

export default function Branding() {
  const { data, error } = useUncachedQuery(BrandingDocument, {});
  if (!data) return <QueryFallback error={error} />;
  const { name, logo, color } = data.site.branding;
  return (
    <Page
      title={t("Branding", "品牌")}
      description={t(
        "Your name, logo and colour on the member, join and claim pages and in email.",
        "会员页、报名页、领奖页和邮件中显示的名称、标志和颜色。",
      )}
    >
      <Panel>
        <Form
          requires={UpdateBrandingDocument}
          initialValues={{ name: name ?? "", logoId: logo?.id ?? "", color: color ?? "" }}
          renderFields={({ values, getFieldProps }) => (
            <TwoColumns>
              <Stack>
                <TextInput placeholder="Luckyday" {...getFieldProps("name", commonLabels.name)} />
                <PictureInput
                  current={logo}
                  transformFile={shrinkLogo}
                  {...getFieldProps(
                    "logoId",
                    t("Logo", "标志"),
                    t(
                      "It is shown on white. A square picture works best.",
                      "标志显示在白色背景上，建议使用正方形图片。",
                    ),
                  )}
                />
                <ColorInput
                  withEyeDropper={false}
                  fixOnBlur={false}
                  {...getFieldProps(
                    "color",
                    t("Colour", "颜色"),
                    t(
                      "Buttons and links use a darker shade if that is easier to read. Leave it empty for the default.",
                      "为保证文字清晰，按钮和链接可能使用更深的颜色。留空则使用默认颜色。",
                    ),
                  )}
                />
              </Stack>
              <Preview {...values} />
            </TwoColumns>
          )}
          onSubmit={(_values, _key, getChanges) => mutateAndRefetch(UpdateBrandingDocument, getChanges(toInput))}
          onDone={() => notifySuccess(t("Saved.", "已保存。"))}
        />
      </Panel>
    </Page>
  );
}

/** The top of the member page, with the form's unsaved values. */
function Preview({ name, logoId, color }: Values) {
  const palette = useUncachedQuery(PreviewPaletteDocument, { color: color.trim() }).data?.previewPalette;
  const label = t("Preview", "预览");
  return (
    <Input.Wrapper label={label} labelElement="div">
      <Paper
        role="img"
        aria-label={label}
        withBorder
        maw={390}
        bg="var(--surface-color)"
        style={{
          overflow: "hidden",
          overflowWrap: "anywhere",
          "--header-background": palette?.header,
          "--header-color": palette?.headerText,
        }}
      >
        <PageBanner brand={{ name: name.trim(), logoPath: logoId && withBasePath(`/pictures/${logoId}`) }}>
          <p>{t("Daily check-in", "每日签到")}</p>
        </PageBanner>
        <Paper m="md" mt="-3rem" p="lg" radius="lg" shadow="sm" ta="center">
          <Button component="span" size="lg" mb="sm" fullWidth color={palette?.lightAccent}>
            {t("Sign in", "签到")}
          </Button>
          <Anchor component="span" c={palette?.lightAccent}>
            {t("My rewards", "我的奖励")}
          </Anchor>
        </Paper>
      </Paper>
    </Input.Wrapper>
  );
}
