package org.laggard.analysis.detect.transport;

import static org.laggard.analysis.detect.Advice.byLibrary;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.Software;
import org.laggard.schemas.Units;

/** Names the job's settings that force TCP or, where it has none, says where to look. */
final class TransportAdvice {
  static final String PORT_DOWN =
      "Check the port's cable and the subnet manager (`ibstat` shows its state). Until then, leave"
          + " the host out (Slurm: --exclude=HOST).";

  private static final Set<MpiFamily> ANY = Set.of(MpiFamily.values());
  private static final Set<MpiFamily> OPEN_MPI = Set.of(MpiFamily.OPEN_MPI_4, MpiFamily.OPEN_MPI_5);
  private static final Set<MpiFamily> MPICH = Set.of(MpiFamily.MPICH);
  private static final Set<MpiFamily> INTEL = Set.of(MpiFamily.INTEL_MPI);

  private record Setting(String name, Set<MpiFamily> readBy, Predicate<String> forcesTcp) {}

  private static final List<Setting> WITHIN_NODE =
      List.of(
          new Setting("OMPI_MCA_btl", OPEN_MPI, leavesOut("sm|vader|smcuda")),
          new Setting("UCX_TLS", ANY, leavesOut("sm|shm|mm|posix|sysv|xpmem")),
          new Setting("MPIR_CVAR_NOLOCAL", MPICH, is("1|yes|true|on")),
          new Setting("MPICH_NOLOCAL", MPICH, is("1|yes|true|on")),
          new Setting("I_MPI_FABRICS", INTEL, is("ofi(:ofi)?|tcp(:tcp)?")),
          new Setting("I_MPI_SHM", INTEL, is("0|no|off|disable")));

  private static final List<Setting> BETWEEN_NODES =
      List.of(
          new Setting("OMPI_MCA_pml", OPEN_MPI, leavesOut("ucx|cm")),
          new Setting("OMPI_MCA_btl", OPEN_MPI, allowsOnly("self|sm|vader|smcuda|tcp")),
          new Setting("UCX_TLS", ANY, leavesOut("ib|(rc|ud|dc)(_\\w+)?")),
          // UCX names a device for RDMA with its port, as in mlx5_0:1.
          new Setting("UCX_NET_DEVICES", ANY, allowsOnly("(?!all$)[^:]+")),
          new Setting("FI_PROVIDER", ANY, allowsOnly("(tcp|sockets)(;ofi_rxm)?|shm")),
          new Setting("MPIR_CVAR_OFI_USE_PROVIDER", MPICH, is("(tcp|sockets).*")),
          new Setting("I_MPI_OFI_PROVIDER", INTEL, is("tcp|sockets")),
          new Setting("I_MPI_FABRICS", INTEL, is("(shm:|tcp:)?tcp")));

  private TransportAdvice() {}

  static String withinNode(Software software) {
    return advice(
        software,
        WITHIN_NODE,
        "shared memory",
        "Check that a node's ranks share /dev/shm and one host name, which containers can break.");
  }

  static String betweenNodes(Software software) {
    return advice(
        software,
        BETWEEN_NODES,
        "RDMA",
        "Check that this MPI was built with UCX or libfabric for the fabric, and that inside the"
            + " job /dev/infiniband is there and `ulimit -l` is unlimited.");
  }

  private static String advice(
      Software software, List<Setting> suspects, String faster, String otherwise) {
    List<String> forcing = forcing(software, suspects).toList();
    if (forcing.isEmpty()) {
      return "No recorded setting rules out %s, though a configuration file may. %s%s"
          .formatted(faster, otherwise, howToSee(software.getFamily()));
    }
    return ("The job runs with %s, which can keep MPI from %s. Remove that from the launch command,"
            + " the job script or its modules; `laggard compare` then shows what it gained.")
        .formatted(Units.list(forcing), faster);
  }

  private static Stream<String> forcing(Software software, List<Setting> suspects) {
    Map<String, String> values = software.getSettings();
    // Open MPI's ob1 goes through neither UCX nor libfabric to reach TCP, and no other uses a btl.
    String pml = OPEN_MPI.contains(software.getFamily()) ? values.get("OMPI_MCA_pml") : null;
    Predicate<String> isUnused =
        name ->
            "ob1".equals(pml)
                ? !name.startsWith("OMPI_")
                : ("ucx".equals(pml) || "cm".equals(pml)) && name.equals("OMPI_MCA_btl");
    return suspects.stream()
        .filter(setting -> setting.readBy().contains(software.getFamily()))
        .filter(setting -> !isUnused.test(setting.name()))
        .filter(
            setting -> {
              String value = values.getOrDefault(setting.name(), "");
              return !value.isBlank() && setting.forcesTcp().test(value.toLowerCase(Locale.ROOT));
            })
        .map(setting -> setting.name() + "=" + values.get(setting.name()));
  }

  private static String howToSee(MpiFamily family) {
    return byLibrary(
        family,
        " Open MPI shows its choice with --mca pml_base_verbose 10 --mca btl_base_verbose 30.",
        " MPICH shows its choice with MPIR_CVAR_DEBUG_SUMMARY=1.",
        " Intel MPI shows its choice with I_MPI_DEBUG=1.");
  }

  /** A list names what may be used or, after a leading ^, what may not. */
  private static Predicate<String> leavesOut(String names) {
    return list ->
        list.startsWith("^")
            ? items(list.substring(1)).anyMatch(is(names))
            : items(list).noneMatch(is(names + "|all"));
  }

  private static Predicate<String> allowsOnly(String names) {
    return list -> !list.startsWith("^") && items(list).allMatch(is(names));
  }

  private static Predicate<String> is(String pattern) {
    return value -> value.matches(pattern);
  }

  private static Stream<String> items(String list) {
    return Stream.of(list.split(",")).map(String::strip);
  }
}
