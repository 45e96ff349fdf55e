import { LuckydayProvider, ThemeScope } from "@luckyday/react/core";
import { getPageServer } from "../shared/connection";
import { renderPage } from "../shared/render";
import { loadTokenAcrossTabs } from "../shared/token";
import { MemberPage } from "./MemberPage";

renderPage(
  // The page's HTML has the site's accent.
  <LuckydayProvider server={getPageServer()} token={loadTokenAcrossTabs("member")} loadSiteAccent={false}>
    <ThemeScope>
      <MemberPage />
    </ThemeScope>
  </LuckydayProvider>,
);
