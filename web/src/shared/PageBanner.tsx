import type { ReactNode } from "react";
import css from "./PageBanner.module.css";
import { withBasePath, type Brand } from "./pageConfig";

/** The top of a mobile page: the brand, with action beside it and children below. */
export function PageBanner({ brand, action, children }: { brand: Brand; action?: ReactNode; children: ReactNode }) {
  const { name, logoPath } = brand;
  return (
    <header className={css.banner}>
      <div className={css.brand}>
        {logoPath && <img className={css.logo} src={logoPath} alt="" />}
        {name && <span className={css.name}>{name}</span>}
        {!name && !logoPath && (
          <>
            <img src={withBasePath("/icon.svg")} alt="" width={24} height={24} />
            Luckyday
          </>
        )}
        {action}
      </div>
      {children}
    </header>
  );
}
