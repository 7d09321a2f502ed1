// Bodies under gravity. The loops over the three axes are parallel, and threads on them would be a disaster.
#include <cmath>
#include <cstdio>
#include <vector>

struct Body {
  double place[3], speed[3];
};

static void accelerate(std::vector<Body> &bodies) {
  for (size_t i = 0; i < bodies.size(); i++) {
    for (size_t j = 0; j < bodies.size(); j++) {
      double gap[3], square = 0.01;
      for (int axis = 0; axis < 3; axis++) {
        gap[axis] = bodies[j].place[axis] - bodies[i].place[axis];
        square += gap[axis] * gap[axis];
      }
      const double pull = 0.001 / (square * std::sqrt(square));
      for (int axis = 0; axis < 3; axis++)
        bodies[i].speed[axis] += pull * gap[axis];
    }
  }
}

int main() {
  std::vector<Body> bodies(1500);
  for (size_t i = 0; i < bodies.size(); i++)
    bodies[i] = {{std::sin(i), std::cos(3.0 * i), i * 0.001}, {0, 0, 0}};
  for (int step = 0; step < 50; step++) {
    accelerate(bodies);
    for (Body &body : bodies)
      for (int axis = 0; axis < 3; axis++)
        body.place[axis] += 0.001 * body.speed[axis];
  }
  std::printf("%.6e\n", bodies[7].place[0]);
}
