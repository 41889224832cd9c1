// PCA in floating point, for the picture alone. Its conventions are the solver's, and tests hold the two together.
const sum = (values) => values.reduce((a, b) => a + b, 0);
const dot = (u, v) => sum(u.map((x, j) => x * v[j]));
const along = (start, way, distance) => start.map((x, j) => x + distance * way[j]);
const axesOf = (size) => Array.from({ length: size }, (_, j) => Array.from({ length: size }, (_, k) => +(j === k)));
const NOISE = 1e-12;

// Jacobi's method: turn pairs of axes until the covariances vanish. It has no trouble with equal or zero eigenvalues.
function eigenvectors(matrix) {
  const axes = axesOf(matrix.length);
  const covariance = (j, k) => dot(axes[j], matrix.map((row) => dot(row, axes[k])));
  for (let sweep = 0; sweep < 10; sweep++) {
    for (let j = 0; j < axes.length; j++) {
      for (let k = j + 1; k < axes.length; k++) {
        const angle = Math.atan((2 * covariance(j, k)) / (covariance(j, j) - covariance(k, k))) / 2 || 0;
        const [u, v, cos, sin] = [axes[j], axes[k], Math.cos(angle), Math.sin(angle)];
        axes[j] = u.map((x, i) => cos * x + sin * v[i]);
        axes[k] = v.map((x, i) => cos * x - sin * u[i]);
      }
    }
  }
  // The largest entry of a component is positive, and the first of them on a tie.
  return axes.map((axis) => {
    const largest = Math.max(...axis.map(Math.abs));
    const sign = Math.sign(axis.find((x) => Math.abs(x) > largest - NOISE));
    return axis.map((x) => (Math.abs(x) < NOISE ? 0 : sign * x));
  });
}

// `factors` change the units. The result's `stretch` is what each column was multiplied by in all.
function analyse({ rows, divisor, spreadDivisor }, factors, standardize) {
  const freedom = (name) => rows.length - (name === "n" ? 0 : 1);
  const columns = factors.map((_, j) => rows.map((row) => row[j] - rows[0][j]));
  const shifts = columns.map((column) => sum(column) / rows.length);
  const deviations = columns.map((column, j) => column.map((x) => x - shifts[j]));
  const spreads = deviations.map((column) => Math.sqrt(dot(column, column) / freedom(spreadDivisor)));
  const constant = spreads.indexOf(0);
  const standardized = standardize && constant < 0;
  const stretch = standardized ? spreads.map((spread) => 1 / spread) : factors;
  const scaled = deviations.map((column, j) => column.map((x) => x * stretch[j]));
  const centred = rows.map((_, i) => scaled.map((column) => column[i]));
  const centre = stretch.map((factor, j) => (standardized ? 0 : (rows[0][j] + shifts[j]) * factor));
  const matrix = scaled.map((u) => scaled.map((v) => dot(u, v) / freedom(divisor)));
  const total = sum(matrix.map((row, j) => row[j]));

  // How far a value may be out: from our arithmetic, and from holding a typed decimal in binary.
  const errors = scaled.map(
    (column, j) => NOISE * Math.max(...column.map(Math.abs)) + Number.EPSILON * Math.abs(rows[0][j] * stretch[j]),
  );
  // A variance taken from the scores cannot be negative, and is accurate even when it is tiny beside the others.
  const components = eigenvectors(matrix).map((vector) => {
    const scores = centred.map((point) => dot(point, vector));
    const noise = dot(errors, vector.map(Math.abs));
    const kept = scores.map((score) => (Math.abs(score) > noise ? score : 0));
    return { vector, scores: kept, variance: dot(kept, kept) / freedom(divisor) };
  });
  components.sort((a, b) => b.variance - a.variance);
  const points = centred.map((point) => along(centre, point, 1));
  const tied = components[0].variance - components[1].variance <= NOISE * total;
  return { points, centre, stretch, standardized, constant, matrix, total, components, tied };
}
