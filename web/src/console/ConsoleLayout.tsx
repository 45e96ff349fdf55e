import { ActionIcon, AppShell, Burger, Group, Image, NavLink, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { LogOut } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { LanguageSwitch } from "../shared/LanguageSwitch";
import { withBasePath } from "../shared/pageConfig";
import { Clock } from "./Clock";
import css from "./ConsoleLayout.module.css";
import { SetClockDocument } from "./generated";
import { closeDialogs, signOut, t, useCanAccess, useSite } from "./kit";
import { menu } from "./routes";

/** The header and navigation menu around every page. */
export function ConsoleLayout({ children }: { children: ReactNode }) {
  const [opened, { toggle, close }] = useDisclosure();
  const [location] = useLocation();
  const { sandbox } = useSite();
  const canAccess = useCanAccess();
  // Close open dialogs on navigation.
  useEffect(() => closeDialogs, [location]);
  // Switching an activity's tab, the third path segment, preserves the scroll position.
  const pagePath = location.split("/", 3).join("/");
  useEffect(() => {
    scrollTo(0, 0);
  }, [pagePath]);

  return (
    <AppShell
      transitionDuration={0}
      header={{ height: 56 }}
      navbar={{ width: 216, breakpoint: "sm", collapsed: { mobile: !opened } }}
      padding={{ base: "sm", sm: "xl" }}
    >
      <AppShell.Header>
        <a href="#page" className={css.skipLink}>
          {t("Skip to the page", "跳到正文")}
        </a>
        <Group h="100%" px={{ base: "xs", sm: "md" }} gap="xs" wrap="nowrap">
          <Burger
            opened={opened}
            onClick={toggle}
            hiddenFrom="sm"
            size="sm"
            aria-label={t("Menu", "菜单")}
            aria-expanded={opened}
          />
          <Image src={withBasePath("/icon.svg")} alt="" w={28} h={28} radius={0} visibleFrom="xs" />
          <Text fw={750} size="lg" visibleFrom="xs">
            Luckyday
          </Text>
          <Group ml="auto" gap={6} wrap="nowrap">
            {sandbox && canAccess(SetClockDocument) && <Clock />}
            <LanguageSwitch />
            <ActionIcon
              variant="subtle"
              onClick={signOut}
              aria-label={t("Sign out", "退出")}
              title={t("Sign out", "退出")}
            >
              <LogOut size={18} />
            </ActionIcon>
          </Group>
        </Group>
      </AppShell.Header>
      <AppShell.Navbar className={css.menu} data-opened={opened || undefined}>
        {menu
          .map(({ heading, links }) => ({ heading, links: links.filter(({ requires }) => canAccess(requires)) }))
          .filter(({ links }) => links.length > 0)
          .map(({ heading, links }) => (
            <div key={heading}>
              <div className={css.heading}>{heading}</div>
              {links.map(({ path, icon: Icon, label }) => (
                <NavLink
                  key={path}
                  component={Link}
                  href={path}
                  label={label}
                  leftSection={<Icon size={18} />}
                  aria-current={location.startsWith(path) ? "page" : undefined}
                  onClick={close}
                />
              ))}
            </div>
          ))}
      </AppShell.Navbar>
      <AppShell.Main id="page">{children}</AppShell.Main>
    </AppShell>
  );
}
