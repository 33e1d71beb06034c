package org.laggard.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Any setting may hold a secret, so only those known to tune something keep their values. The
 * others get a digest, which tells whether a value changed. It is 16 bits long, so that whoever
 * reads Kafka can learn no more than that; the server shows its readers not even those.
 */
public final class Secrets {
  private static final int DIGEST_BYTES = 2;
  private static final Pattern DIGEST = Pattern.compile("\\(digest [0-9a-f]{4}\\)");

  /** Whole names: after a wildcard could stand anything. */
  private static final Pattern KNOWN =
      Pattern.compile(
          """
          SLURM_(CPUS_PER_TASK|CPU_BIND_TYPE|MPI_TYPE)
          | OMP_(NUM_THREADS|PROC_BIND|PLACES|SCHEDULE|DYNAMIC|NESTED|WAIT_POLICY|STACKSIZE
              |MAX_ACTIVE_LEVELS|TARGET_OFFLOAD)
          | GOMP_(CPU_AFFINITY|SPINCOUNT|STACKSIZE)
          | KMP_(AFFINITY|BLOCKTIME|HW_SUBSET|LIBRARY|STACKSIZE)
          | MKL_(DYNAMIC|CBWR|THREADING_LAYER|INTERFACE_LAYER|ENABLE_INSTRUCTIONS|DOMAIN_NUM_THREADS)
          | OPENBLAS_(CORETYPE|MAIN_FREE)
          | OMPI_MCA_(pml|btl|mtl|osc|coll|io|fs|fbtl|fcoll|sharedfp|smsc|accelerator
              |mpi_(yield_when_idle|leave_pinned|oversubscribe|preconnect_all|preconnect_mpi)
              |(btl_tcp|oob_tcp|btl_openib)_if_(in|ex)clude|btl_(vader|sm)_single_copy_mechanism
              |btl_openib_allow_ib|(mtl|opal_common)_ofi_provider_(in|ex)clude
              |(pml|opal_common)_ucx_(tls|devices)|coll_tuned_use_dynamic_rules
              |hwloc_base_(binding_policy|use_hwthreads_as_cpus|cpu_list|cpu_set)
              |rmaps_base_(mapping_policy|ranking_policy|oversubscribe))
          | I_MPI_(FABRICS|OFI_PROVIDER|OFI_LIBRARY_INTERNAL|SHM|DEBUG|WAIT_MODE|ASYNC_PROGRESS
              |THREAD_YIELD|THREAD_SPLIT|OFFLOAD|PERHOST|LIBRARY_KIND|TUNING_MODE|PMI|CBWR
              |PIN|PIN_(DOMAIN|ORDER|CELL|PROCESSOR_LIST|PROCESSOR_EXCLUDE_LIST|RESPECT_CPUSET)
              |HYDRA_(BOOTSTRAP|IFACE|TOPOLIB|DEBUG|PMI_CONNECT)|EXTRA_FILESYSTEM(_FORCE)?)
          | MPI(R_CVAR|CH)_(NOLOCAL|ASYNC_PROGRESS|ENABLE_GPU|GPU_SUPPORT_ENABLED|CH4_NETMOD
              |OFI_USE_PROVIDER|OFI_NIC_POLICY|NEMESIS_NETMOD|RANK_REORDER_METHOD
              |MAX_THREAD_SAFETY|SMP_SINGLE_COPY_MODE|DEBUG_SUMMARY
              |(ALL)?(GATHERV?|REDUCE)_INT(RA|ER)_ALGORITHM
              |(ALLTOALL[VW]?|BARRIER|BCAST|SCATTERV?|REDUCE_SCATTER)_INT(RA|ER)_ALGORITHM)
          | MV[2P]_(ENABLE_AFFINITY|CPU_(MAPPING|BINDING_POLICY|BINDING_LEVEL)|IBA_HCA
              |USE_(CUDA|SHARED_MEM|BLOCKING|RDMA_CM)|HOMOGENEOUS_CLUSTER|SMP_USE_CMA)
          | UCX_(TLS|(NET|SHM|ACC)_DEVICES|RNDV_(THRESH|SCHEME)|MAX_(RNDV|EAGER)_(RAILS|LANES)
              |MEMTYPE_CACHE|UNIFIED_MODE|LOG_LEVEL|IB_(SL|GID_INDEX|TRAFFIC_CLASS|GPU_DIRECT_RDMA))
          | UCC_(TLS|CLS)
          | FI_(PROVIDER|TCP_IFACE|VERBS_IFACE|SOCKETS_IFACE|LOG_LEVEL|MR_CACHE_MONITOR
              |CXI_RX_MATCH_MODE|EFA_USE_DEVICE_RDMA)
          | PSM[23]_(DEVICES|MULTIRAIL|MULTI_EP|NIC|HAL|RDMA|KASSIST_MODE)
          | HCOLL_(MAIN_IB|ENABLE_MCAST|ENABLE_MCAST_ALL|ENABLE_SHARP)
          | ROMIO_FSTYPE_FORCE
          """,
          Pattern.COMMENTS);

  /** Libraries have hundreds of these. Name and value must both be those of an amount. */
  private static final Pattern AMOUNT_NAME =
      Pattern.compile(
          "(?i).*_(size|limit|thresh|threshold|count|threads|timeout|priority|algorithm|enable)"
              + "|I_MPI_ADJUST_I?(ALL)?(GATHER|SCATTER|REDUCE|TOALL|BARRIER|BCAST|SCAN)[VW]?");

  private static final Pattern AMOUNT =
      Pattern.compile("(?i)-?\\d{1,10}([kmg]b?|[mu]?s)?|auto|inf|true|false|yes|no|on|off");

  private Secrets() {}

  /** Doing it again changes nothing. */
  public static Map<String, String> scrub(Map<String, String> settings) {
    Map<String, String> scrubbed = new TreeMap<>(settings);
    scrubbed.replaceAll(
        (name, value) -> isDigest(value) || isTuning(name, value) ? value : digest(name, value));
    return scrubbed;
  }

  /** Changes the record, and returns it. */
  public static Software scrub(Software software) {
    software.setSettings(scrub(software.getSettings()));
    return software;
  }

  public static boolean isDigest(String value) {
    return DIGEST.matcher(value).matches();
  }

  private static boolean isTuning(String name, String value) {
    return KNOWN.matcher(name).matches()
        || (AMOUNT.matcher(value).matches() && AMOUNT_NAME.matcher(name).matches());
  }

  private static String digest(String name, String value) {
    return "(digest " + sha256Hex(name + '=' + value, DIGEST_BYTES) + ")";
  }

  /** The first bytes of a text's SHA-256. */
  public static String sha256Hex(String text, int bytes) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }
}
