package org.laggard.analysis.detect.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.Secrets;
import org.laggard.schemas.Software;

class TransportAdviceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          OPEN_MPI_4 | OMPI_MCA_btl=tcp,self                  | OMPI_MCA_btl=tcp,self | OMPI_MCA_btl=tcp,self
          OPEN_MPI_5 | OMPI_MCA_btl=^sm                       | OMPI_MCA_btl=^sm      |
          OPEN_MPI_4 | OMPI_MCA_btl=^openib                   |                       |
          OPEN_MPI_4 | OMPI_MCA_pml=ob1 UCX_TLS=tcp           |                       | OMPI_MCA_pml=ob1
          OPEN_MPI_4 | OMPI_MCA_pml=ucx OMPI_MCA_btl=self     |                       |
          MPICH      | OMPI_MCA_pml=ob1 UCX_TLS=self,tcp      | UCX_TLS=self,tcp      | UCX_TLS=self,tcp
          MPICH      | UCX_TLS=rc_x,sm UCX_NET_DEVICES=mlx5_0:1 |                     |
          MPICH      | UCX_TLS=all UCX_NET_DEVICES=all        |                       |
          MPICH      | UCX_NET_DEVICES=ib0                    |                       | UCX_NET_DEVICES=ib0
          MPICH      | MPIR_CVAR_NOLOCAL=1 FI_PROVIDER=tcp    | MPIR_CVAR_NOLOCAL=1   | FI_PROVIDER=tcp
          INTEL_MPI  | I_MPI_FABRICS=ofi I_MPI_OFI_PROVIDER=tcp | I_MPI_FABRICS=ofi   | I_MPI_OFI_PROVIDER=tcp
          INTEL_MPI  | I_MPI_FABRICS=shm:ofi FI_PROVIDER=^tcp |                       |
          """)
  void namesOnlyASettingThatForcesTcpInThisLibrary(
      MpiFamily family, String settings, String within, String between) {
    Map<String, String> values = new HashMap<>();
    for (String setting : settings.split(" ", -1)) {
      values.put(setting.split("=", -1)[0], setting.split("=", -1)[1]);
    }
    Software software =
        Secrets.scrub(Software.newBuilder().setFamily(family).setSettings(values).build());

    assertThat(TransportAdvice.withinNode(software)).startsWith(naming(within));
    assertThat(TransportAdvice.betweenNodes(software)).startsWith(naming(between));
  }

  private static String naming(String setting) {
    return setting == null ? "No recorded setting" : "The job runs with " + setting + ", which";
  }
}
