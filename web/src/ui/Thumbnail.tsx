import { useEffect, useMemo } from "preact/hooks";

import { imageTypeOf } from "../api/files";

/** Nothing, unless the file is a plain picture. */
export function Thumbnail({ file, name }: { file: Blob; name: string }) {
  const type = imageTypeOf(name);
  const url = useMemo(() => type && URL.createObjectURL(new Blob([file], { type })), [file, type]);
  useEffect(() => () => url && URL.revokeObjectURL(url), [url]);
  return url ? <img src={url} alt={`Picture in ${name}`} /> : null;
}
