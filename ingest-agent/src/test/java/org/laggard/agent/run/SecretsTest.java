package org.laggard.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.Software;

class SecretsTest {
  @ParameterizedTest
  @CsvSource({
    "OMPI_MCA_mca_base_env_list, HF_TOKEN=x",
    "OMPI_MCA_my_token, hunter2",
    "OMPI_MCA_opal_precondition_transports, 0123456789abcdef-0123456789abcdef",
    "OMPI_MCA_btl_pin, 73914",
    "OMPI_MCA_pml_, hunter2",
    "UCX_AUTH_SIZE, hunter2",
    "I_MPI_HYDRA_ENV, A=hunter2",
    "OMP_LICENCE, true"
  })
  void anUnknownSettingIsSentByNameAndByWhetherItChanged(String name, String value) {
    assertThat(ofRank(name, value))
        .doesNotContain(value)
        .isEqualTo(ofLauncher(name, value))
        .isNotEqualTo(ofRank(name, value + "1"));
  }

  @ParameterizedTest
  @CsvSource({
    "OMPI_MCA_pml, ^cm",
    "OMPI_MCA_btl_tcp_eager_limit, 65536",
    "UCX_TLS, 'rc,sm'",
    "I_MPI_ADJUST_ALLREDUCE, 4",
    "MPIR_CVAR_CH4_OFI_EAGER_MAX_MSG_SIZE, 16384",
    "MKL_NUM_THREADS, 4",
    "KMP_AFFINITY, 'granularity=fine,compact'"
  })
  void aTuningSettingKeepsItsValue(String name, String value) {
    assertThat(ofRank(name, value)).isEqualTo(value);
  }

  @Test
  void whatAnEarlierAgentRememberedOfARunIsNotSentAgain() {
    var description = new Description();
    Software remembered = Software.newBuilder().setSettings(Map.of("UCX_WORD", "hunter2")).build();

    description.resume(description.identity("run", 0, null), remembered, true);

    assertThat(description.software().getSettings())
        .containsExactly(Map.entry("UCX_WORD", ofRank("UCX_WORD", "hunter2")))
        .doesNotContainValue("hunter2");
  }

  private static String ofRank(String name, String value) {
    var description = new Description();
    description.addRank(Map.of("env." + name, value), MpiFamily.UNKNOWN);
    return description.software().getSettings().get(name);
  }

  private static String ofLauncher(String name, String value) {
    var description = new Description();
    description.addLaunch(Map.of("env." + name, value));
    return description.software().getSettings().get(name);
  }
}
