import { Code, MantineThemeProvider, Paper, Stack, Text, Title } from "@mantine/core";
import { ModalsProvider } from "@mantine/modals";
import { Notifications } from "@mantine/notifications";
import { Suspense } from "react";
import { Redirect, Route, Router, Switch } from "wouter";
import { getErrorCode } from "../shared/errors";
import { LanguageSwitch } from "../shared/LanguageSwitch";
import { withBasePath } from "../shared/pageConfig";
import { ConsoleLayout } from "./ConsoleLayout";
import { SiteDocument } from "./generated";
import { QueryFallback, SiteContext, t, useCanAccess, useUncachedQuery } from "./kit";
import { menu, routes } from "./routes";
import { theme } from "./theme";

/** The console's root: the routes for staff, or sign-in instructions for any other caller. */
export function Console() {
  const { data, error } = useUncachedQuery(SiteDocument, {}, 30_000);
  const isUnauthorized = getErrorCode(error) === "UNAUTHENTICATED" || getErrorCode(error) === "FORBIDDEN";
  if (isUnauthorized) return <SignInInstructions />;
  if (!data) return <QueryFallback error={error} />;

  return (
    <MantineThemeProvider theme={theme}>
      <SiteContext value={data}>
        <Router base={withBasePath("/admin")}>
          <ModalsProvider>
            <Notifications limit={2} position="bottom-center" />
            <ConsoleLayout>
              <Suspense fallback={<QueryFallback />}>
                <PermittedRoutes />
              </Suspense>
            </ConsoleLayout>
          </ModalsProvider>
        </Router>
      </SiteContext>
    </MantineThemeProvider>
  );
}

function PermittedRoutes() {
  const canAccess = useCanAccess();
  const forbiddenPaths = menu
    .flatMap(({ links }) => links)
    .filter(({ requires }) => !canAccess(requires))
    .map(({ path }) => path);
  return (
    <Switch>
      {routes
        .filter(([path]) => !forbiddenPaths.includes(path))
        .map(([path, page]) => (
          <Route key={path} path={path} component={page} />
        ))}
      <Redirect to="/activities" replace />
    </Switch>
  );
}

function SignInInstructions() {
  return (
    <Paper component="main" withBorder p="xl" maw={480} mx="auto" mt="15vh">
      <title>Luckyday</title>
      <Stack align="start">
        <img src={withBasePath("/icon.svg")} alt="" width={40} height={40} />
        <Title size="h2">{t("Open the console by its link", "请通过链接打开控制台")}</Title>
        <Text>
          {t(
            "The server prints the link when it starts. If yours has expired, make a token and put it after /admin#token= in the address bar:",
            "服务器启动时会打印控制台链接。如果链接已过期，请生成新令牌，并填在地址栏的 /admin#token= 之后：",
          )}
        </Text>
        <Code block w="100%">
          luckyday token --admin
        </Code>
        <LanguageSwitch />
      </Stack>
    </Paper>
  );
}
