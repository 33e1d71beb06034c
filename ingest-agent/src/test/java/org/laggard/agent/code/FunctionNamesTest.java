package org.laggard.agent.code;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "solve.constprop.0.isra.0 | solve",
        "main._omp_fn.2 | main",
        "inner.0 | inner",
        "__mesh_MOD_rebuild_grid | rebuild_grid",
        "mesh_mp_rebuild_grid_ | rebuild_grid",
        "dgemm_ | dgemm",
        "MAIN__ | main program",
        "write@@GLIBC_2.2.5 | write",
        "LAMMPS_NS::PairLJCut::compute(int, int) | LAMMPS_NS::PairLJCut::compute",
        "void gmx::kernel<float, std::pair<int, int> >(float const*) const [clone .cold] | gmx::kernel",
        "(anonymous namespace)::Grid<3>::operator<<(int) const | Grid::operator<<",
        "run(int)::{lambda(int)#1}::operator()(int) const | run::{lambda#1}::operator()"
      })
  void spellsANameAsItsSourceDoes(String symbol, String name) {
    assertThat(FunctionNames.of(symbol)).isEqualTo(name);
  }

  @Test
  void keepsANameShortAndFreeOfControlCharacters() {
    assertThat(FunctionNames.of("a".repeat(300) + "\033[2Jend"))
        .hasSizeLessThan(110)
        .endsWith("a [2Jend");
  }
}
