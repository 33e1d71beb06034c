// exchange FILE: two ranks swap messages until FILE exists. Each also streams to itself over a TCP
// connection of its own, as an application does that talks to a database.
#include <mpi.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

static char out[32768], in[32768];

int main(int argc, char **argv) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  struct sockaddr *any = (struct sockaddr *)&address;
  socklen_t size = sizeof address;
  int listener = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
  if (argc != 2 || bind(listener, any, size) || listen(listener, 1) ||
      getsockname(listener, any, &size) || connect(client, any, size)) {
    return 1;
  }
  int server = accept(listener, NULL, NULL), rank, done = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  while (!done) {
    for (int i = 0; i < 100; i++) {
      MPI_Sendrecv(out, sizeof out, MPI_BYTE, rank ^ 1, 0, in, sizeof in, MPI_BYTE, rank ^ 1, 0,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (write(client, out, sizeof out) < 0 || recv(server, in, sizeof in, MSG_WAITALL) < 0) {
        return 1;
      }
    }
    done = access(argv[1], F_OK) == 0;
    MPI_Bcast(&done, 1, MPI_INT, 0, MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
