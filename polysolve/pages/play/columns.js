// In Tower one points at a column, which its cell at height 0 stands for.

export const flattened = ({ columns }, [x, y, z]) => [x, y, columns ? 0 : z];
export const columnAt = ({ columns }, [x, y]) => columns?.find(({ above }) => above[0] === x && above[1] === y);
