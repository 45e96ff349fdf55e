import { ShieldCheck } from "lucide-react";
import { withBasePath } from "../shared/pageConfig";
import { useId } from "react";
import type { BoardFragment } from "./generated";
import css from "./ProofSummary.module.css";
import { findActiveDraw } from "./scene";
import { t } from "./texts";

/**
 * A badge that opens the hashes, which the audience can record now and compare with the receipt later. It shows the
 * start of the chain head, which covers the other hashes and is what tickets and verifiers ask to compare.
 */
export function ProofSummary({ board }: { board: BoardFragment }) {
  const popoverId = useId();
  const manifestHash = findActiveDraw(board)?.manifestHash;
  const sealedHash = manifestHash ?? board.commitment;
  // The origin of receiptUrl may be unreachable from this device, so use the page's origin.
  const { pathname, search } = new URL(board.receiptUrl);
  return (
    <>
      <button className={css.badge} popoverTarget={popoverId}>
        <ShieldCheck aria-hidden /> {t.proof} <code>{board.chainHead.slice(0, 8)}</code>
      </button>
      <div id={popoverId} className={css.details} popover="auto">
        <dl>
          <dt>{t.method}</dt>
          <dd>{t.methods[board.method]}</dd>
          {sealedHash && (
            <>
              <dt>{manifestHash ? t.manifest : t.commitment}</dt>
              <dd>
                <code>{sealedHash}</code>
              </dd>
            </>
          )}
          <dt>{t.chainHead}</dt>
          <dd>
            <code>{board.chainHead}</code>
          </dd>
        </dl>
        <a href={pathname + search} download>
          {t.receipt}
        </a>
        <a href={withBasePath(`/verify#head=${board.chainHead}`)} target="_blank">
          {t.verify}
        </a>
      </div>
    </>
  );
}
